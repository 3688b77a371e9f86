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

/** @param {Object<string, string>[]} sets @returns {string[]} The conditions that keep these sets of levels. */
function conditionsFor(sets) {
  return Object.keys(sets[0]).flatMap((name) => ["--where", `${name}=${[...new Set(sets.map((levels) => levels[name]))]}`]);
}

/**
 * The runs in view, as a plot's kind and arguments; null if no command has just those.
 * @param {View} view @returns {string[]|null}
 */
function plotOfRuns(view) {
  const { chart } = view;
  const runs = shownRuns(view);
  const groups = [...new Set(runs.map((run) => run.group))];
  if (!runs.length) return null;
  const whole = chart.runs.filter((run) => groups.includes(run.group)).length === runs.length;
  const repeats = groups.length === 1 && ((runs.length > 2 && whole) || runs.length > MOST_LINES_PLOTTED);
  const kind = chart.panels[0].heat ? "heatmap" : repeats ? "runs" : "timeline";
  const sets = groups.map((group) => chart.groups[group].levels);
  const varying = Object.keys(sets[0]).filter((name) => sets.some((own) => own[name] !== sets[0][name]));
  const where = runs.length === chart.runs.length ? [] : conditionsFor(sets);
  const byLevels = [kind, ...chart.logs, ...chart.flags, ...where, ...varying.flatMap((name) => ["--series", name])];
  if (whole && varying.length <= 1 && (!where.length || varying.length)) return byLevels;
  const [{ phase }] = runs;
  if (runs.every((run) => run.log && run.phase === phase)) {
    return [kind, ...runs.map((run) => run.log ?? ""), ...chart.flagsOfRun, ...(phase ? ["--where", `phase=${phase}`] : [])];
  }
  return whole && !varying.length ? byLevels : null;
}

/** @param {View} view @returns {string[]|null} */
function plotOfView(view) {
  const { chart } = view;
  const ofRuns = plotOfRuns(view);
  if (!ofRuns) return null;
  const words = ["plot", ...ofRuns];
  const [from, to] = [view.from, view.to].map((time) => time.toFixed(decimalsFor((view.to - view.from) / 500)));
  const zoomed = view.from > view.begin || view.to < view.end;
  if (words[1] === "heatmap") {
    words.push("--metric", chart.panels[0].metric, ...(chart.by ? ["--by", chart.by] : []));
    const rows = Math.min(shownLines(view, chart.panels[0]).length, MOST_ROWS_PLOTTED);
    if (chart.panels[0].lines.length > HEAT_ROWS) words.push("--top", String(rows));
  } else {
    const lines = view.keys.flatMap((key) => (key.hidden ? [] : key.lines));
    const panels = chart.panels.filter((panel) => shownLines(view, panel).length);
    const metrics = chart.runs.length === 1 ? lines.map((line) => line.metric ?? "") : panels.map((own) => own.metric);
    if (chart.chosen || (chart.runs.length === 1 && view.keys.some((key) => key.hidden))) {
      words.push(...metrics.slice(0, words[1] === "runs" ? 1 : undefined).flatMap((metric) => ["--metric", metric]));
    }
  }
  if (zoomed) words.push("--xlim", `${from}:${to}s`);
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

/** @param {string} name @returns {string} That name after the page's own, so that files of two reports differ. */
function fileName(name) {
  const stem = decodeURIComponent(location.pathname).replace(/^.*\/|\.[^.]*$/g, "");
  return `${stem}-${name}`.replace(/[^\p{L}\p{N}._-]+/gu, "_");
}

/** @param {string} text @param {string} type @param {string} name */
function save(text, type, name) {
  const link = create("a", { href: URL.createObjectURL(new Blob([text], { type })), download: fileName(name) });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

/** @param {() => Element} picture @param {string} name @returns {HTMLButtonElement} */
function saveButton(picture, name) {
  return button("Save as SVG", () => save(new XMLSerializer().serializeToString(picture()), "image/svg+xml", `${name}.svg`));
}

/** @param {HTMLElement} code @returns {HTMLElement} */
function commandBox(code) {
  return create("details", { className: "plot" }, create("summary", {}, "The command that draws this for print"), code);
}
