// Says what lies under the cursor: one sample of the line in front, and what the others show then.

/** @typedef {{panel: Panel, line: Line, step: number}} Cursor */

const MOST_VALUES_READ = 8;
// A share of the usual value nearby.
const STANDS_OUT = 0.2;

/**
 * The step at a time. Where several share the few pixels around it, the one that stands out, as it does when drawn.
 * @param {Line} line @param {number} time @param {number} reach @returns {number}
 */
function stepNear(line, time, reach) {
  const [first, last] = [stepAt(line, time - reach), stepAt(line, time + reach)];
  const own = stepAt(line, time);
  let best = own;
  if (last - first < 2) return best;
  const means = line.means.slice(first, last + 1).map((mean) => mean ?? NaN).filter((mean) => !isNaN(mean));
  const usual = means.sort((a, b) => a - b)[means.length >> 1];
  const distance = (/** @type {number} */ step) => Math.max(...rangeAt(line, step).map((end) => Math.abs(end - usual))) || 0;
  for (let step = first; step <= last; step++) if (distance(step) > distance(best)) best = step;
  return distance(best) > STANDS_OUT * Math.abs(usual) || line.means[own] === null ? best : own;
}

/** @param {View} view @param {Run} run @param {number} from @param {number} to @returns {string} */
function spanText(view, run, from, to) {
  const [unit, name] = timeUnit(view);
  const decimals = decimalsFor((to - from) / unit / 10);
  const span = `${(from / unit).toFixed(decimals)} to ${(to / unit).toFixed(decimals)} ${name}`;
  return run.clock ? `${timeOfDay(run.clock, from, decimalsFor(to - from))} (${span})` : span;
}

/** @param {View} view @param {Panel} panel @param {Line} line @param {number} time @returns {string} */
function valueText(view, panel, line, time) {
  const step = stepAt(line, time);
  const mean = time >= line.edges[0] && time <= line.edges[line.means.length] ? line.means[step] : null;
  if (mean === null) return "not measured";
  const withUnit = (/** @type {number} */ value) => `${value} ${panel.unit}`.trim();
  const [spike, [low, high]] = [line.spikes?.[step], rangeAt(line, step)];
  if (low === high) return withUnit(mean);
  const extreme = spike
    ? `${withUnit(spike[2])} at ${spanText(view, view.chart.runs[line.run], spike[0], spike[1])}`
    : `${low} to ${withUnit(high)}`;
  return `${withUnit(mean)} (mean of up to ${line.joined} samples; ${extreme})`;
}

/** @param {View} view @param {Cursor} cursor @returns {HTMLElement[]} */
function readOut(view, { panel, line, step }) {
  const [from, to] = [line.edges[step], line.edges[step + 1]];
  const [time, { runs, panels, phases }] = [(from + to) / 2, view.chart];
  const phase = phases.find((own) => own.from <= time && time < own.to);
  const verdict = phase && phase.verdict !== "unknown" ? `, ${phase.verdict}` : "";
  const entries = [create("span", {}, create("b", {}, spanText(view, runs[line.run], from, to)), verdict)];
  const add = (/** @type {Panel} */ own, /** @type {{line: Line, key: Key}} */ shown, /** @type {string} */ name) => {
    const mark = own.heat ? "" : swatch(shown.key.pen);
    // Each tool has samples of its own, which need not be the cursor's.
    const [begins, ends] = [0, 1].map((side) => shown.line.edges[stepAt(shown.line, time) + side]);
    const differs = Math.abs(begins - from) + Math.abs(ends - to) > (to - from) / 4 && begins <= time && time <= ends;
    const sample = differs ? `, ${spanText(view, runs[line.run], begins, ends)}` : "";
    const source = shown.line.source ? ` [${shown.line.source}${sample}]` : "";
    entries.push(create("span", {}, mark, `${name}: ${valueText(view, own, shown.line, time)}${source}`));
  };
  // First all that the cursor's own run shows; then its peers, in the cursor's panel.
  for (const own of panels) {
    for (const shown of shownLines(view, own)) {
      if (own.heat ? shown.line !== line : shown.line.run !== line.run) continue;
      add(own, shown, own.heat ? `${line.label}, ${own.title}` : shown.line.label ?? `${runs[line.run].name}, ${own.title}`);
    }
  }
  const peers = shownLines(view, panel).filter((shown) => shown.line.run !== line.run).reverse();
  for (const shown of peers.slice(0, MOST_VALUES_READ)) add(panel, shown, runs[shown.line.run].name);
  if (peers.length > MOST_VALUES_READ) entries.push(create("span", {}, `and ${peers.length - MOST_VALUES_READ} more`));
  return entries;
}
