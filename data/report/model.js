// What an interactive figure knows, and what is in view. Times are seconds from a run's start.

/**
 * @typedef {{run: number, label?: string, metric?: string, source?: string, start: number, tick: number, joined: number,
 *            lengths: number[], means: (number|null)[], lows?: (number|null)[], highs?: (number|null)[],
 *            spikes?: Object<number, [number, number, number]>, edges: number[]}} Line
 * @typedef {{title: string, unit: string, metric: string, lines: Line[], heat?: boolean,
 *            least?: number, raw?: boolean, guide?: {value: number, label: string}}} Panel
 * @typedef {{name: string, group: number, odd: boolean, id: string, window?: [number, number],
 *            clock?: [number, number]}} Run
 * @typedef {{label: string, from: number, to: number, verdict?: string, run?: number, series?: string[]}} Stretch
 * @typedef {{panels: Panel[], runs: Run[], groups: {name: string, levels: Object<string, string>}[],
 *            phases: Stretch[], highlights: Stretch[], named?: string[], shown?: string[], plot: string[]}} Chart
 * @typedef {{colour: string, dash: string, width: number}} Pen
 * @typedef {{name: string, pen: Pen, lines: Line[], hidden: boolean}} Key
 * @typedef {{chart: Chart, group: number, over: number|null, keys: Key[], from: number, to: number, begin: number, end: number,
 *            allRows: boolean}} View
 */

/**
 * @typedef {[name: string, value: number|null, text: string, odd: boolean]} Dot
 * @typedef {{title: string, levels: Object<string, string>, metric: string, runs: Dot[]}} Cell
 * @typedef {{odd: string[], usual: string[], shades: string[], read: string, write: string}} Colours
 */

/** @type {{colours: Colours, cells: Cell[], factors: Object<string, [level: string, label: string, colour: string][]>}} */
const page = JSON.parse(document.getElementById("page")?.textContent ?? "{}");

const ALL_GROUPS = -1;
const MOST_GROUPS_OVERLAID = 7;
const HEAT_ROWS = 16;
const DASHES = ["", "6 3", "2 3", "8 3 2 3"];

/** @param {Line} line @returns {void} */
function addEdges(line) {
  let ticks = 0;
  line.edges = [line.start, ...line.lengths.map((length) => line.start + (ticks += length) * line.tick)];
}

/**
 * The step that holds a time, or the nearest.
 * @param {Line} line @param {number} time @returns {number}
 */
function stepAt(line, time) {
  let [low, high] = [0, line.means.length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    [low, high] = line.edges[middle] <= time ? [middle, high] : [low, middle];
  }
  return low;
}

/** @param {Line} line @param {number} step @returns {[number, number]} NaN for a gap */
function rangeAt(line, step) {
  return [(line.lows ?? line.means)[step] ?? NaN, (line.highs ?? line.means)[step] ?? NaN];
}

/** @param {string} name @param {Line[]} lines @param {string} colour @param {number} dash @param {number} width */
function newKey(name, lines, colour, dash, width) {
  return { name, lines, pen: { colour, dash: DASHES[dash % DASHES.length], width }, hidden: false };
}

/** @param {Chart} chart @param {number[]} groups @returns {string[]} The factors that tell them apart. */
function factorsOf(chart, groups) {
  const [first, ...others] = groups.map((group) => chart.groups[group].levels);
  return Object.keys(first).filter((name) => others.some((own) => own[name] !== first[name]));
}

/**
 * A key for each line of a lone run, each run of a group, or each group.
 * @param {Chart} chart @param {number} group @param {number|null} over another group, to lay that one over
 */
function keysOf(chart, group, over) {
  const { odd: oddColours, usual: usualColours } = page.colours;
  const lines = chart.panels.flatMap((panel) => panel.lines);
  if (chart.runs.length === 1) {
    const colours = { Read: page.colours.read, Write: page.colours.write };
    return lines.map((line) => {
      const colour = line.label === "Read" || line.label === "Write" ? colours[line.label] : "#000000";
      return newKey(line.label ?? "", [line], colour, line.label === "Write" ? 1 : 0, 1.4);
    });
  }
  if (group === ALL_GROUPS || over !== null) {
    const groups = over === null ? [...chart.groups.keys()] : [group, over];
    const [factor] = factorsOf(chart, groups);
    return groups.map((own, index) => {
      const { name, levels } = chart.groups[own];
      const colour = page.factors[factor]?.find(([level]) => level === levels[factor])?.[2] ?? usualColours[0];
      return newKey(name, lines.filter((line) => chart.runs[line.run].group === own), colour, index, 1.2);
    });
  }
  let [odd, usual] = [0, 0];
  return chart.runs.flatMap((run, index) => {
    if (run.group !== group) return [];
    const own = lines.filter((line) => line.run === index);
    if (run.odd) return [newKey(`${run.name} (odd)`, own, oddColours[odd % oddColours.length], ++odd, 2)];
    return [newKey(run.name, own, usualColours[usual % usualColours.length], Math.floor(usual++ / usualColours.length), 1)];
  });
}

/** @param {Chart} chart @param {number} group @param {number|null} over @returns {View} */
function newView(chart, group, over = null) {
  const keys = keysOf(chart, group, over);
  const lines = keys.flatMap((key) => key.lines);
  const begin = lines.reduce((least, line) => Math.min(least, line.edges[0]), lines.length ? Infinity : 0);
  const end = lines.reduce((most, line) => Math.max(most, line.edges[line.means.length]), begin + 1e-9);
  return { chart, group, over, keys, from: begin, to: end, begin, end, allRows: false };
}

/**
 * A panel's lines that are in view, odd runs last.
 * @param {View} view @param {Panel} panel
 */
function shownLines(view, panel) {
  const own = new Set(panel.lines);
  const shown = view.keys.flatMap((key) => {
    return key.hidden ? [] : key.lines.filter((line) => own.has(line)).map((line) => ({ line, key }));
  });
  if (panel.heat) return view.allRows ? shown : shown.slice(0, HEAT_ROWS);
  return shown.sort((a, b) => Number(view.chart.runs[a.line.run].odd) - Number(view.chart.runs[b.line.run].odd));
}

/** @param {View} view @returns {Run[]} */
function shownRuns(view) {
  const indexes = new Set(view.keys.flatMap((key) => (key.hidden ? [] : key.lines.map((line) => line.run))));
  return [...indexes].map((index) => view.chart.runs[index]);
}

/**
 * The wall clock of the one run in view, if it is long or --clock asks for it.
 * @param {View} view
 */
function clockOf(view) {
  const runs = shownRuns(view);
  return runs.length === 1 ? runs[0].clock : undefined;
}

/**
 * One unit for the whole run, as in the text.
 * @param {View} view @returns {[number, string]}
 */
function timeUnit(view) {
  return view.end >= 0.9995 ? [1, "s"] : view.end >= 0.9995e-3 ? [1e-3, "ms"] : [1e-6, "µs"];
}

/**
 * Enough decimals to tell times a step apart.
 * @param {number} step @returns {number}
 */
function decimalsFor(step) {
  return Math.min(9, Math.max(0, -Math.floor(Math.log10(step) + 1e-6)));
}

/** @param {[number, number]} clock @param {number} time @param {number} decimals @returns {string} */
function timeOfDay([seconds, fraction], time, decimals) {
  const [whole, rest] = (fraction + time).toFixed(decimals).split(".");
  return new Date((seconds + Number(whole)) * 1000).toISOString().slice(11, 19) + (rest ? `.${rest}` : "");
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag @param {Partial<HTMLElementTagNameMap[T]>} properties @param {(Node|string)[]} children
 */
function create(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** @param {string} label @param {() => void} onclick @returns {HTMLButtonElement} */
function button(label, onclick) {
  return create("button", { type: "button", onclick }, label);
}
