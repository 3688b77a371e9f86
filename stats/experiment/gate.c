#include "stats/experiment/gate.h"

#include "ingest/base/number.h"
#include "ingest/base/text.h"

bool gate_parse(const char *text, Gate *gate, GError **error) {
    const char *sign = strpbrk(text, "<>");
    double percent = 0;
    const char *end = sign ? number_scan(text_skip_blanks(sign + 1), &percent) : NULL;
    if (!end || sign == text || !g_str_equal(text_skip_blanks(end), "%") || percent <= -100)
        return FAIL(
            error,
            "--fail-if '%s' cannot be read; write it like 'bandwidth<-5%%' or 'duration>3%%', in quotes",
            text);
    if (*sign == '<' && percent > 0 && *text_skip_blanks(sign + 1) != '+')
        return FAIL(error,
                    "--fail-if '%s' would trip on a small rise too; write <-%g%% for a drop, or <+%g%% if "
                    "that is meant",
                    text, percent, percent);
    *gate = (Gate){g_strstrip(g_strndup(text, (size_t)(sign - text))), *sign == '<', 1 + percent / 100};
    return true;
}

bool gate_trips(const Gate *gate, const Change *change) {
    return change_is_significant(change) &&
           (gate->below ? change->contrast.ratio < gate->limit : change->contrast.ratio > gate->limit);
}
