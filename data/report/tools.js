// Taking a figure away: as SVG, or as the command that draws it for print.

const MOST_LINES_PLOTTED = 12;
const MOST_ROWS_PLOTTED = 512;

/** @param {string[]} words @returns {(Node|string)[]} */
function commandLine(words) {
  return ["bwlens", ...words, "-o", "figure.pdf"].flatMap((word) => {
    const quoted = /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replace(/'/g, "'\\''")}'`;
    return [create("span", {}, quoted), " "];
  });
}

/**
 * The runs in view, as a plot's kind and arguments.
 * @param {View} view @returns {string[]}
 */
function plotOfRuns(view) {
  const { chart } = view;
  const runs = shownRuns(view);
  const whole = runs.length === chart.runs.length;
  const repeats = runs.length > 2 && view.group !== ALL_GROUPS && view.keys.every((key) => !key.hidden);
  const kind = chart.panels[0].heat ? "heatmap" : repeats || runs.length > MOST_LINES_PLOTTED ? "runs" : "timeline";
  const factors = Object.keys(chart.groups[0].levels);
  if (whole && view.group === ALL_GROUPS) {
    const varying = factors.filter((name) => chart.groups.some((own) => own.levels[name] !== chart.groups[0].levels[name]));
    if (varying.length === 1) return ["timeline", ...chart.logs, ...chart.flags, "--series", varying[0]];
  }
  if (whole && view.group !== ALL_GROUPS) return [kind, ...chart.logs, ...chart.flags];
  if (runs.every((run) => run.log)) return [kind, ...runs.map((run) => run.log ?? ""), ...chart.flagsOfRun];
  const { levels } = chart.groups[Math.max(view.group, 0)];
  return [kind, ...chart.logs, ...chart.flags, ...factors.flatMap((name) => ["--where", `${name}=${levels[name]}`])];
}

/** @param {View} view @returns {string[]} */
function plotOfView(view) {
  const { chart } = view;
  const words = ["plot", ...plotOfRuns(view)];
  const [from, to] = [view.from, view.to].map((time) => time.toFixed(decimalsFor((view.to - view.from) / 500)));
  const zoomed = view.from > view.begin || view.to < view.end;
  if (words[1] === "heatmap") {
    words.push("--metric", chart.panels[0].metric, ...(chart.by ? ["--by", chart.by] : []));
    const rows = Math.min(shownLines(view, chart.panels[0]).length, MOST_ROWS_PLOTTED);
    if (chart.panels[0].lines.length > HEAT_ROWS) words.push("--top", String(rows));
    if (zoomed) words.push("--from", from, "--to", to);
  } else {
    const lines = view.keys.flatMap((key) => (key.hidden ? [] : key.lines));
    const metrics = chart.runs.length === 1 ? lines.map((line) => line.metric ?? "") : chart.panels.map((own) => own.metric);
    if (chart.chosen || (chart.runs.length === 1 && view.keys.some((key) => key.hidden))) {
      words.push(...metrics.slice(0, words[1] === "runs" ? 1 : undefined).flatMap((metric) => ["--metric", metric]));
    }
    if (zoomed) words.push("--xlim", `${from}:${to}s`);
  }
  return clockOf(view) ? [...words, "--clock"] : words;
}

/**
 * A copy with its key above it, since the page's own key is made of buttons.
 * @param {SVGElement} svg @param {Key[]} keys
 */
function withKey(svg, keys) {
  const [width, height] = ["width", "height"].map((name) => Number(svg.getAttribute(name)));
  let [x, y] = [0, 14];
  const entries = keys.flatMap((key) => {
    const length = 40 + widthOf(key.name);
    if (x > 0 && x + length > width) [x, y] = [0, y + 18];
    x += length;
    return [stroke(`M${x - length},${y - 4}h22`, { ...key.pen, width: 2 }), label(key.name, x - length + 26, y)];
  });
  const copy = /** @type {SVGElement} */ (svg.cloneNode(true));
  const [ground, ...drawing] = copy.children;
  const top = keys.length ? y + 8 : 0;
  copy.setAttribute("height", String(height + top));
  copy.setAttribute("viewBox", `0 0 ${width} ${height + top}`);
  copy.replaceChildren(ground, ...entries, shape("g", { transform: `translate(0 ${top})` }, ...drawing));
  return copy;
}

/** @param {() => Element} picture @returns {HTMLButtonElement} */
function saveButton(picture) {
  return button("Save as SVG", () => {
    const blob = new Blob([new XMLSerializer().serializeToString(picture())], { type: "image/svg+xml" });
    const link = create("a", { href: URL.createObjectURL(blob), download: "figure.svg" });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60000);
  });
}

/** @param {HTMLElement} code @returns {HTMLElement} */
function commandBox(code) {
  return create("details", { className: "plot" }, create("summary", {}, "The command that draws this for print"), code);
}
