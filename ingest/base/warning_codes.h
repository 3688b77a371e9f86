// Every kind of warning: its constant, its code in JSON, and whether --strict refuses it, because data was
// dropped or a unit or time was guessed. docs/warnings.md explains them to users.
#pragma once

// clang-format off
#define WARNING_CODES(ROW) \
    ROW(WARN_DROPPED_ROW, "dropped-row", true) \
    ROW(WARN_BAD_CELL, "bad-cell", true) \
    ROW(WARN_IMPOSSIBLE_VALUE, "impossible-value", true) \
    ROW(WARN_CUT_LOG, "cut-log", true) \
    ROW(WARN_SKIPPED_FILE, "skipped-file", true) \
    ROW(WARN_SKIPPED_FOLDER, "skipped-folder", false) \
    ROW(WARN_SEVERAL_TOOLS, "several-tools", false) \
    ROW(WARN_ONE_INTERVAL, "one-interval", false) \
    ROW(WARN_UNENDED_LINE, "unended-line", false) \
    ROW(WARN_SHIFTED_ROW, "shifted-row", false) \
    ROW(WARN_REPEATED_EVENT, "repeated-event", false) \
    ROW(WARN_REPEATED_RUN, "repeated-run", false) \
    ROW(WARN_ASSUMED_INTERVAL, "assumed-interval", true) \
    ROW(WARN_NO_TIME, "no-time", false) \
    ROW(WARN_LATE_START, "late-start", false) \
    ROW(WARN_TIME_RESTART, "time-restart", false) \
    ROW(WARN_CLOCK_CHANGE, "clock-change", false) \
    ROW(WARN_UNKNOWN_DATE, "unknown-date", false) \
    ROW(WARN_AMBIGUOUS_START, "ambiguous-start", false) \
    ROW(WARN_ASSUMED_ZONE, "assumed-zone", false) \
    ROW(WARN_UNEVEN_SPACING, "uneven-spacing", false) \
    ROW(WARN_STAIR_STEPS, "stair-steps", false) \
    ROW(WARN_COARSE_ROUNDING, "coarse-rounding", false) \
    ROW(WARN_NOT_STEADY, "not-steady", false) \
    ROW(WARN_NO_STEADY_PART, "no-steady-part", false) \
    ROW(WARN_CROPPED, "cropped", false) \
    ROW(WARN_ASSUMED_UNIT, "assumed-unit", true) \
    ROW(WARN_CONVERTED_UNIT, "converted-unit", false) \
    ROW(WARN_COUNTER_MEANING, "counter-meaning", false) \
    ROW(WARN_UNUSED_COUNTER, "unused-counter", false) \
    ROW(WARN_SOME_CHANNELS, "some-channels", false) \
    ROW(WARN_MULTIPLEXED, "multiplexed", false) \
    ROW(WARN_MEAN_OF_RATIOS, "mean-of-ratios", false) \
    ROW(WARN_MIXED_PRIVILEGE, "mixed-privilege", false) \
    ROW(WARN_IMPOSSIBLE_SHARE, "impossible-share", false) \
    ROW(WARN_DEAD_COUNTER, "dead-counter", false) \
    ROW(WARN_INCONSISTENT, "inconsistent", false) \
    ROW(WARN_HYBRID_CPU, "hybrid-cpu", false) \
    ROW(WARN_ASSUMED_SCOPE, "assumed-scope", false) \
    ROW(WARN_SCALED_TOTAL, "scaled-total", false) \
    ROW(WARN_NO_SUCH_SCOPE, "no-such-scope", false) \
    ROW(WARN_MISSING_METRIC, "missing-metric", false) \
    ROW(WARN_SIMULATED, "simulated", false) \
    ROW(WARN_DOUBTFUL_PEAK, "doubtful-peak", false) \
    ROW(WARN_OVERLAPPING_LOGS, "overlapping-logs", false) \
    ROW(WARN_NOT_MERGED, "not-merged", false) \
    ROW(WARN_SEPARATE_PASSES, "separate-passes", false) \
    ROW(WARN_ASSUMED_START, "assumed-start", false) \
    ROW(WARN_START_OFFSET, "start-offset", false) \
    ROW(WARN_TWO_SOURCES, "two-sources", false) \
    ROW(WARN_PARTIAL_LOG, "partial-log", false) \
    ROW(WARN_NO_PARTNER, "no-partner", true) \
    ROW(WARN_NO_MATCH, "no-match", true) \
    ROW(WARN_AMBIGUOUS_MATCH, "ambiguous-match", true) \
    ROW(WARN_SHORT_PHASE, "short-phase", false) \
    ROW(WARN_MISSING_CELL, "missing-cell", false) \
    ROW(WARN_UNUSED_LABEL, "unused-label", false) \
    ROW(WARN_NOT_COMPRESSED, "not-compressed", false) \
    ROW(WARN_UNUSED_FLAG, "unused-flag", false) \
    ROW(WARN_TOO_FEW_RUNS, "too-few-runs", false) \
    ROW(WARN_NOT_REPEATS, "not-repeats", false) \
    ROW(WARN_UNLIKE_RUNS, "unlike-runs", false) \
    ROW(WARN_PERF_REPEAT, "perf-repeat", false) \
    ROW(WARN_ODD_RUNS, "odd-runs", false) \
    ROW(WARN_TWO_MODES, "two-modes", false) \
    ROW(WARN_DRIFT, "drift", false) \
    ROW(WARN_NOT_INTERLEAVED, "not-interleaved", false) \
    ROW(WARN_IDENTICAL_LOGS, "identical-logs", false) \
    ROW(WARN_UNPAIRED, "unpaired", false) \
    ROW(WARN_NOT_EXACT, "not-exact", false) \
    ROW(WARN_INCONCLUSIVE, "inconclusive", false) \
    ROW(WARN_ASSUMED_ORDER, "assumed-order", false) \
    ROW(WARN_DROPPED_ODD, "dropped-odd", false) \
    ROW(WARN_FIXED_TIME, "fixed-time", false) \
    ROW(WARN_NOT_RECORDED, "not-recorded", false) \
    ROW(WARN_FAILED_RUNS, "failed-runs", false) \
    ROW(WARN_INCOMPLETE_RUNS, "incomplete-runs", false) \
    ROW(WARN_BUSY_MACHINE, "busy-machine", false) \
    ROW(WARN_NOT_SIMULATED, "not-simulated", false) \
    ROW(WARN_NOT_NARROW, "not-narrow", false) \
    ROW(WARN_FONT, "font", false) \
    ROW(WARN_FIGURE_ROOM, "figure-room", false)
// clang-format on

#define WARNING_CONSTANT(constant, code, strict) constant,
typedef enum { WARNING_CODES(WARNING_CONSTANT) } WarningCode;
