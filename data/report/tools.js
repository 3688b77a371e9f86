// Taking a figure away: as SVG, or as the command that draws it for print.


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

/** @param {string} flag @param {string[]} values @returns {string[]} */
function flagged(flag, values) {
  return values.flatMap((value) => [flag, value]);
}

/** @param {View} view @returns {string[]} The flags that choose the runs in view, and tell them apart. */
function flagsOfRuns(view) {
  const { chart } = view;
  const shown = shownRuns(view);
  const groups = view.group === ALL_GROUPS ? [...chart.groups.keys()] : [view.group, ...view.over === null ? [] : [view.over]];
  const sets = groups.map((group) => chart.groups[group].levels);
  const isKept = (/** @type {Run} */ run) => {
    return Object.entries(chart.groups[run.group].levels).every(([name, level]) => sets.some((own) => own[name] === level));
  };
  const factors = factorsOf(chart, groups);
  // The phases of a run have its name, so a whole group is hidden by its level where one tells it apart.
  const nameOf = (/** @type {Run} */ run) => (factors.length === 1 ? `${factors[0]}=${chart.groups[run.group].levels[factors[0]]}` : run.id);
  const hidden = chart.runs.filter((run) => isKept(run) && !shown.includes(run)).map(nameOf);
  const odd = view.keys.filter((key) => !factors.length && !key.hidden && chart.runs[key.lines[0]?.run]?.odd);
  return [
    ...groups.length < chart.groups.length ? conditionsFor(sets) : [],
    ...flagged("--series", factors.length ? [factors.join()] : []),
    ...flagged("--hide", [...new Set(hidden)]),
    ...flagged("--colour", odd.map((key) => `${chart.runs[key.lines[0].run].id}=${key.pen.colour}`)),
  ];
}

/** @param {View} view @returns {string[]} Those that choose the metrics in view. */
function flagsOfMetrics(view) {
  const { chart, keys } = view;
  if (chart.runs.length > 1) return [];
  const metrics = (/** @type {boolean} */ hidden) => keys.filter((key) => key.hidden === hidden).map((key) => key.lines[0].metric ?? "");
  if (!chart.named) return chart.shown || keys.some((key) => key.hidden) ? flagged("--metric", metrics(false)) : [];
  const isNamed = (/** @type {string} */ name) => chart.named?.includes(name);
  return [...flagged("--metric", metrics(false).filter((name) => !isNamed(name))), ...flagged("--hide", metrics(true).filter(isNamed))];
}

/**
 * The figure's own command, with what the reader has changed.
 * @param {View} view @returns {string[]|null} null if nothing is shown
 */
function plotOfView(view) {
  const { chart } = view;
  if (!shownRuns(view).length) return null;
  const words = chart.plot.filter((word) => word !== "--clock" || clockOf(view));
  if (chart.panels[0].heat) words[words.lastIndexOf("--top") + 1] = String(Math.min(shownLines(view, chart.panels[0]).length, MOST_ROWS_PLOTTED));
  else words.push(...flagsOfRuns(view), ...flagsOfMetrics(view));
  const [from, to] = [view.from, view.to].map((time) => time.toFixed(decimalsFor((view.to - view.from) / 500)));
  return view.from > view.begin || view.to < view.end ? [...words, "--xlim", `${from}:${to}s`] : words;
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
