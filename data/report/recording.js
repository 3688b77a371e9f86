// What a recording's figure has beside the others: its incidents, a search for any series, and what differs in a stretch.

const MOST_DIFFERENCES = 6;

/** @param {number[]} values @returns {number} */
function medianOf(values) {
  return [...values].sort((a, b) => a - b)[values.length >> 1];
}

/** @param {Line} line @param {number} from @param {number} to @returns {{value: number, length: number}[]} */
function stepsWithin(line, from, to) {
  const steps = [];
  for (let i = stepAt(line, from); i < line.means.length && line.edges[i] < to; i++) {
    const [value, length] = [line.means[i], Math.min(line.edges[i + 1], to) - Math.max(line.edges[i], from)];
    if (value !== null && length > 0) steps.push({ value, length });
  }
  return steps;
}

/**
 * A first look, from the values that the page holds. `bwlens incidents --window` has every sample.
 * @param {Panel} panel @param {number} from @param {number} to
 */
function differenceIn(panel, from, to) {
  const [line] = panel.lines;
  const reach = 2 * (to - from);
  const [before, during] = [stepsWithin(line, from - reach, from), stepsWithin(line, from, to)];
  const around = (before.length > 2 ? before : stepsWithin(line, to, to + reach)).map(({ value }) => value);
  const usual = medianOf(around);
  const value = during.reduce((sum, step) => sum + step.value * step.length, 0) / during.reduce((sum, step) => sum + step.length, 0);
  const noise = 1.5 * medianOf(around.map((own) => Math.abs(own - usual)));
  const highest = line.means.reduce((/** @type {number} */ most, mean) => Math.max(most, Math.abs(mean ?? 0)), 0);
  const moved = Math.abs(value - usual);
  return { panel, usual, value, score: moved < (panel.least ?? 0) ? 0 : moved / (noise + 0.04 * Math.abs(usual) + 0.02 * highest) };
}

class RecordingTools {
  /** @param {Explorer} explorer */
  constructor(explorer) {
    this.explorer = explorer;
    const { panels } = explorer.view.chart;
    const names = create("datalist", { id: "series-names" }, ...panels.map((panel) => new Option(panel.lines[0].source, panel.metric)));
    this.found = create("span", { className: "tools" });
    /** @type {HTMLInputElement} */
    this.search = create("input", { type: "search", placeholder: `any of ${panels.length} series`, oninput: () => this.find() });
    this.search.setAttribute("list", names.id);
    this.search.onkeydown = (event) => {
      if (event.key === "Enter") this.found.querySelector("button")?.click();
    };
    this.differences = create("div", { className: "differences" });
    this.differences.setAttribute("aria-live", "polite");
    const inView = button("What differs in this view?", () => this.compare(explorer.view.from, explorer.view.to));
    explorer.keys.before(create("div", { className: "tools" }, create("label", {}, "Add ", this.search), names, this.found));
    explorer.stage.after(create("div", { className: "tools" }, inView), this.differences);
    explorer.ondrag = (from, to) => this.compare(from, to);
    for (const place of document.querySelectorAll("[data-incident]")) {
      const incident = explorer.view.chart.highlights[Number(place.getAttribute("data-incident"))];
      place.append(button("Show this stretch", () => explorer.goTo(incident)));
    }
  }

  /** @param {Panel} panel @param {string} text */
  adder(panel, text) {
    return button(text, () => {
      this.explorer.showSeries([...this.explorer.shownSeries(), panel.metric]);
      this.search.value = "";
      this.found.replaceChildren();
    });
  }

  find() {
    const words = this.search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const fits = (/** @type {Panel} */ panel) => words.every((word) => `${panel.metric} ${panel.lines[0].source}`.toLowerCase().includes(word));
    const panels = words.length ? this.explorer.view.chart.panels.filter(fits) : [];
    panels.sort((a, b) => a.metric.length - b.metric.length);
    const buttons = panels.slice(0, MOST_DIFFERENCES).map((panel) => this.adder(panel, panel.metric));
    this.found.replaceChildren(...buttons, words.length && !panels.length ? "No series has that name." : "");
  }

  /** @param {number} from @param {number} to */
  compare(from, to) {
    const { view } = this.explorer;
    const moved = view.chart.panels.map((panel) => differenceIn(panel, from, to)).filter(({ score }) => score > 2);
    const rank = (/** @type {{panel: Panel, score: number}} */ { panel, score }) => (panel.raw ? score / 100 : score);
    const items = moved.sort((a, b) => rank(b) - rank(a)).slice(0, MOST_DIFFERENCES).map(({ panel, usual, value }) => {
      const [old, now] = [usual, value].map((own) => Number(own.toPrecision(3)));
      return create("li", {}, this.adder(panel, panel.metric), ` ${old} → ${now} ${panel.unit} (${panel.lines[0].source})`);
    });
    const span = spanText(view, view.chart.runs[0], from, to);
    const heading = items.length ? `What differs at ${span} from the time beside it:` : `Nothing at ${span} differs from the time beside it.`;
    const exact = `For every sample, give bwlens incidents --window ${from.toFixed(2)}..${to.toFixed(2)}`;
    this.differences.replaceChildren(create("p", {}, heading), create("ul", {}, ...items), create("p", { className: "hint" }, exact));
  }
}
