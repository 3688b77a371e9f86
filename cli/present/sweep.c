#include "cli/present/sweep.h"

#include "cli/present/sweep_answer.h"

void lay_out_sweep_answer(Document *document, const Sweep *sweep) {
    g_autoptr(GPtrArray) sentences = sweep_answer(sweep);
    g_autoptr(GString) answer = g_string_new("");
    FOR_EACH (char, sentence, sentences)
        g_string_append_printf(answer, "%s%s", answer->len ? " " : "", sentence);
    document_add(document, ELEMENT_NOTE, TONE_ANSWER, "%s", answer->str);
}

void lay_out_sweep(Document *document, const Sweep *sweep) {
    static const Column columns[] = {{"threads", true, FOR_ALL},     {"n", true, FOR_ALL},
                                     {"duration", true, FOR_ALL},    {"speed-up", true, FOR_ALL},
                                     {"efficiency", true, FOR_ALL},  {"bandwidth", true, FOR_ALL},
                                     {"utilisation", true, FOR_ALL}, {"bus_utilisation", true, FOR_ALL},
                                     {"remark", false, FOR_PEOPLE},  {0}};
    Table *table = document_table(document, "points", columns);
    for (size_t i = 0; i < sweep->points->len; i++) {
        const SweepPoint *point = sweep_point(sweep, i);
        table_number(table, point->x, phrase("%g", point->x));
        table_count(table, repeats_kept(point->runs));
        table_quantity(table, point->seconds, "s");
        table_number(table, sweep->fixed_time ? NAN : point->speedup, phrase("%.2f×", point->speedup));
        table_quantity(table, sweep->fixed_time ? NAN : point->efficiency, "%");
        table_quantity(table, point->bandwidth.mean, "B/s");
        table_quantity(table, point->utilisation, "%");
        table_quantity(table, point->bus, "%");
        table_text(table, point->x == sweep->saturates_at ? "saturates here" : "");
    }
    if (sweep->peak.rate > 0)
        document_add(document, ELEMENT_NOTE, TONE_PLAIN, "The peak is %s: %s.",
                     quantity(sweep->peak.rate, "B/s").text, sweep->peak.source);
}

json_t *json_of_sweep(const Sweep *sweep) {
    json_t *points = json_array();
    for (size_t i = 0; i < sweep->points->len; i++) {
        const SweepPoint *point = sweep_point(sweep, i);
        json_array_append_new(
            points,
            json_pack("{so sI so so so so so so}", "x",
                      point->x == floor(point->x) ? json_integer((json_int_t)point->x) : json_real(point->x),
                      "n", (json_int_t)repeats_kept(point->runs), "duration_s",
                      json_of_number(point->seconds), "speedup", json_of_number(point->speedup), "efficiency",
                      json_of_number(point->efficiency), "bandwidth", json_of_number(point->bandwidth.mean),
                      "utilisation", json_of_number(point->utilisation), "bus_utilisation",
                      json_of_number(point->bus)));
    }
    g_autoptr(GPtrArray) sentences = sweep_answer(sweep);
    double knee = sweep->saturates_at;
    return json_pack("{so so sb so so}", "points", points, "saturates_at",
                     knee == floor(knee) ? json_integer((json_int_t)knee) : json_of_number(knee),
                     "fixed_time", sweep->fixed_time, "peak", json_of_peak(&sweep->peak), "answer",
                     json_of_sentences(sentences));
}
