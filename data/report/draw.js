// Draws a view as SVG, at the size at which it is shown.

/** @typedef {{panel: Panel, left: number, top: number, width: number, height: number}} Frame */

const FONT = 13;
const ROW_HEIGHT = 18;

/** @param {string} tag @param {Object<string, string|number>} attributes @param {(Node|string)[]} children */
function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) {
    element.setAttribute(name, typeof value === "number" ? String(Number(value.toFixed(2))) : value);
  }
  element.append(...children);
  return element;
}

/** @param {string} text @param {number} x @param {number} y @param {string} anchor */
function label(text, x, y, anchor = "start") {
  return shape("text", { x, y, "text-anchor": anchor, fill: "#000" }, text);
}

/** @param {string} text @returns {number} A little more than it takes in most fonts. */
function widthOf(text) {
  return 0.58 * FONT * text.length;
}

/** @param {string} d @param {Pen} pen */
function stroke(d, pen) {
  return shape("path", { d, stroke: pen.colour, "stroke-width": pen.width, "stroke-dasharray": pen.dash || "none" });
}

/** @param {string} d @param {string} colour @param {string} dash */
function rule(d, colour = "#707070", dash = "") {
  return stroke(d, { colour, dash, width: 1 });
}

/** @param {Pen} pen */
function swatch(pen) {
  return shape("svg", { width: 22, height: 10, "aria-hidden": "true" }, stroke("M0,5H22", { ...pen, width: 3 }));
}

/** @param {number} low @param {number} high @param {number} about @param {number[]} steps */
function ticksOf(low, high, about, steps = []) {
  const rough = (high - low) / Math.max(about, 1);
  const power = 10 ** Math.floor(Math.log10(rough));
  const plain = power * ([1, 2, 5].find((digit) => digit * power >= rough) ?? 10);
  const step = rough > 10 ? steps.find((own) => own >= rough) ?? plain : plain;
  const first = Math.ceil(low / step - 1e-9);
  const count = Math.floor(high / step + 1e-9) - first + 1;
  return { values: Array.from({ length: count }, (_, i) => (first + i) * step), decimals: decimalsFor(step) };
}

/** @param {View} view @param {Frame} frame @param {number} time @returns {number} */
function placeOf(view, frame, time) {
  return frame.left + Math.min(Math.max((time - view.from) / (view.to - view.from), 0), 1) * frame.width;
}

/**
 * Steps that share a pixel become one column, which keeps their lowest and highest.
 * @param {View} view @param {Frame} frame @param {Line} line
 */
function columnsOf(view, frame, line) {
  const columns = [];
  for (let i = stepAt(line, view.from), last = stepAt(line, view.to); i <= last; i++) {
    const column = { left: placeOf(view, frame, line.edges[i]), right: 0, mean: 0, low: Infinity, high: -Infinity };
    let count = 0;
    for (; ; i++) {
      const [low, high] = rangeAt(line, i);
      if (!isNaN(low)) [column.low, column.high] = [Math.min(column.low, low), Math.max(column.high, high)];
      count += isNaN(low) ? 0 : 1;
      column.mean += line.means[i] ?? 0;
      column.right = placeOf(view, frame, line.edges[i + 1]);
      if (i === last || column.right - column.left >= 1) break;
    }
    if (column.right > column.left) columns.push({ ...column, mean: column.mean / count });
  }
  return columns;
}

/** @param {View} view @param {Frame} frame @returns {SVGElement[]} */
function drawLines(view, frame) {
  const { panel, left, top, width, height } = frame;
  const traces = shownLines(view, panel).map(({ line, key }) => ({ key, columns: columnsOf(view, frame, line) }));
  let [low, high] = [0, panel.guide?.value ?? 0];
  for (const column of traces.flatMap((trace) => trace.columns)) {
    [low, high] = [Math.min(low, column.low), Math.max(high, column.high)];
  }
  high = high > low ? high * 1.06 : low + 1;
  const y = (/** @type {number} */ value) => Number((top + ((high - value) / (high - low)) * height).toFixed(1));
  const { values, decimals } = ticksOf(low, high, height / 36);
  const parts = values.flatMap((value) => [
    rule(`M${left},${y(value)}h${width}`, "#ededed"),
    label(value.toFixed(decimals), left - 6, y(value) + 4, "end"),
  ]);
  for (const { key, columns } of traces) {
    let [steps, ranges, open] = ["", "", false];
    for (const column of columns) {
      const [from, to] = [column.left.toFixed(1), column.right.toFixed(1)];
      if (!isNaN(column.mean)) steps += `${open ? "V" : `M${from},`}${y(column.mean)}H${to}`;
      if (column.high > column.low) ranges += `M${from},${y(column.low)}V${y(column.high)}H${to}V${y(column.low)}Z`;
      open = !isNaN(column.mean);
    }
    if (ranges) parts.push(shape("path", { d: ranges, fill: key.pen.colour, "fill-opacity": 0.4 }));
    parts.push(stroke(steps, columns.length > width / 3 ? { ...key.pen, dash: "" } : key.pen));
  }
  if (panel.guide) {
    parts.push(rule(`M${left},${y(panel.guide.value)}h${width}`, "#000000", "6 3"));
    const fits = widthOf(`${panel.title} (${panel.unit})  ${panel.guide.label}`) < width + left;
    parts.push(label(fits ? panel.guide.label : "Peak", left + width, Math.min(top - 7, y(panel.guide.value)), "end"));
  }
  return parts;
}

/** @param {View} view @param {Frame} frame @returns {SVGElement[]} */
function drawHeat(view, frame) {
  const rows = shownLines(view, frame.panel).map(({ line }) => ({ line, columns: columnsOf(view, frame, line) }));
  const high = rows.flatMap((row) => row.columns).reduce((most, column) => Math.max(most, column.high), 0) || 1;
  const { shades } = page.colours;
  const paths = Array(shades.length).fill("");
  const parts = rows.map(({ line, columns }, row) => {
    const top = frame.top + row * ROW_HEIGHT;
    for (const column of columns.filter((own) => !isNaN(own.mean))) {
      const [from, to] = [Math.floor(column.left), Math.ceil(column.right)];
      paths[Math.max(0, Math.round((column.high / high) * (shades.length - 1)))] += `M${from},${top}H${to}v${ROW_HEIGHT - 1}H${from}Z`;
    }
    const [name, most] = [line.label ?? "", Math.floor((frame.left - 6) / widthOf("x"))];
    return label(name.length > most ? `…${name.slice(1 - most)}` : name, frame.left - 6, top + 13, "end");
  });
  const end = String(Number(high.toPrecision(3)));
  const bar = frame.left + frame.width - widthOf(end) - 2 * shades.length - 6;
  paths.forEach((d, shade) => {
    parts.push(shape("path", { d: `${d}M${bar + 2 * shade},${frame.top - 18}h2v11h-2Z`, fill: shades[shade] }));
  });
  return [...parts, label("0", bar - 4, frame.top - 7, "end"), label(end, bar + 2 * shades.length + 4, frame.top - 7)];
}

/**
 * Phases and odd windows, behind the data.
 * @param {View} view @param {Frame} frame @param {boolean} named
 */
function drawStretches(view, frame, named) {
  const parts = [];
  const incidents = view.chart.highlights.flatMap(({ series, from, to }) => (series ? [[from, to]] : []));
  for (const stretch of [...incidents, ...shownRuns(view).flatMap((run) => (run.window ? [run.window] : []))]) {
    const [x, right] = stretch.map((time) => placeOf(view, frame, time));
    const box = { x, y: frame.top, width: right - x, height: frame.height };
    parts.push(shape("rect", { ...box, class: "window", fill: "#e69f00", "fill-opacity": 0.25 }));
  }
  for (const phase of view.chart.phases) {
    const [left, right] = [placeOf(view, frame, phase.from), placeOf(view, frame, phase.to)];
    if (left > frame.left && right > left) parts.push(rule(`M${left},${frame.top}v${frame.height}`, "#707070", "2 3"));
    if (!named || widthOf(phase.label) > right - left) continue;
    parts.push(label(phase.label, (left + right) / 2, FONT, "middle"), rule(`M${left + 2},${FONT + 4}H${right - 2}`));
  }
  return parts;
}

/** @param {View} view @param {Frame} frame @param {boolean} labelled @param {number} whole @returns {SVGElement[]} */
function drawTimeAxis(view, frame, labelled, whole) {
  const [clock, [unit, unitName]] = [clockOf(view), timeUnit(view)];
  const shift = clock ? (clock[0] % 86400) + clock[1] : 0;
  const steps = clock ? [15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21600, 86400] : [];
  const scale = clock ? 1 : unit;
  const about = frame.width / (clock ? 110 : 75);
  const { values, decimals } = ticksOf((view.from + shift) / scale, (view.to + shift) / scale, about, steps);
  const bottom = frame.top + frame.height;
  const parts = values.flatMap((value) => {
    const x = placeOf(view, frame, value * scale - shift);
    const text = clock ? timeOfDay(clock, value - shift, decimals) : value.toFixed(decimals);
    const tick = rule(`M${x},${bottom}v4`);
    return labelled ? [tick, label(text, Math.min(x, whole - widthOf(text) / 2), bottom + 18, "middle")] : [tick];
  });
  const title = label(clock ? "Time of day" : `Time (${unitName})`, frame.left + frame.width / 2, bottom + 36, "middle");
  return [rule(`M${frame.left},${frame.top}V${bottom}h${frame.width}`), ...parts, ...(labelled ? [title] : [])];
}

/**
 * The first panel is the main one, but a recording's series are all of a rank.
 * @param {View} view @param {number} index @param {number} width @returns {number}
 */
function heightOf(view, index, width) {
  if (view.chart.shown) return 72;
  return index ? 100 : Math.min(240, Math.round(0.5 * width));
}

/** @param {View} view @param {number} width @returns {{svg: SVGElement, frames: Frame[]}} */
function drawView(view, width) {
  const filled = view.chart.panels.filter((panel) => shownLines(view, panel).length);
  const panels = filled.length ? filled : [view.chart.panels[0]];
  const names = panels[0].heat ? shownLines(view, panels[0]).map(({ line }) => widthOf(line.label ?? "")) : [];
  const left = Math.round(Math.max(50, Math.min(Math.max(...names) + 8, 0.4 * width)));
  let top = view.chart.phases.length ? 20 : 0;
  const frames = panels.map((panel, index) => {
    const height = panel.heat ? names.length * ROW_HEIGHT : heightOf(view, index, width);
    const frame = { panel, left, top: top + 26, width: Math.max(width - left - 10, 10), height };
    top += height + 34;
    return frame;
  });
  const size = { width, height: top + 36, viewBox: `0 0 ${width} ${top + 36}` };
  const svg = shape("svg", { ...size, fill: "none", "font-family": "Arial, Liberation Sans, sans-serif", "font-size": FONT });
  svg.append(shape("rect", { width: "100%", height: "100%", fill: "#fff" }));
  frames.forEach((frame, index) => {
    const { title, unit, heat } = frame.panel;
    svg.append(label(unit ? `${title} (${unit})` : title, 0, frame.top - 7), ...drawStretches(view, frame, index === 0));
    svg.append(...(heat ? drawHeat : drawLines)(view, frame), ...drawTimeAxis(view, frame, index === frames.length - 1, width));
  });
  return { svg, frames };
}
