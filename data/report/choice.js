// What the reader has chosen: a cell, whose runs are shown, and the levels that are hidden. The address keeps both.

const MOST_RUNS_LISTED = 60;

/** @param {Cell} cell @returns {HTMLElement} Its runs as dots on one scale. */
function dotsOf({ runs, metric }) {
  const values = runs.flatMap(([, value]) => value ?? []);
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const listed = runs.filter(([, , , odd], index) => odd || index < MOST_RUNS_LISTED);
  const rows = listed.map(([name, value, text, odd]) => {
    const dot = create("i", { hidden: value === null });
    dot.style.left = `${high > low ? (100 * ((value ?? 0) - low)) / (high - low) : 50}%`;
    dot.style.background = odd ? page.colours.odd[0] : page.colours.usual[0];
    const parts = [odd ? `${name} (odd)` : name, dot, text].map((part) => create("span", {}, part));
    return create("li", { className: odd ? "odd" : "" }, ...parts);
  });
  const rest = listed.length < runs.length ? ` ${runs.length - listed.length} usual runs are not listed.` : "";
  const key = create("p", { className: "hint" }, `Each run's ${metric}, from the lowest at the left to the highest at the right.${rest}`);
  return create("div", {}, create("ul", { className: "dots" }, ...rows), key);
}

class Choice {
  constructor() {
    const address = new URLSearchParams(location.hash.slice(1));
    this.wanted = address;
    this.cell = page.cells.findIndex((cell) => cell.title === address.get("cell"));
    /** Each as "factor=level". */
    this.hidden = new Set(address.getAll("hide"));
    /** The cells that the answer speaks of, each with the figure that shows what it says; none for the first. */
    this.named = [...document.querySelectorAll("[data-about]")].map((own) => ({
      cell: Number(own.getAttribute("data-about")),
      figure: own.getAttribute("data-figure"),
    }));
    /** @type {CellFigure[]} */
    this.figures = [];
    /** @type {Explorer|null} */
    this.explorer = null;
    /** @type {RecordingTools|null} */
    this.tools = null;
    this.panel = document.getElementById("chosen");
    this.filters = create("details", { className: "filters" }, create("summary", {}, "Choose the levels to show"));
  }

  /** @param {number} cell */
  hides(cell) {
    return Object.entries(page.cells[cell].levels).some(([name, level]) => this.hidden.has(`${name}=${level}`));
  }

  /** @param {string} level as "factor=level" */
  toggle(level) {
    if (!this.hidden.delete(level)) this.hidden.add(level);
    this.update();
  }

  /** @param {number} cell */
  show(cell) {
    // Back then returns to where the reader was.
    history.pushState(null, "", location.hash || "#");
    this.explorer?.showGroup(cell, this.explorer.view.over);
    this.list(cell);
    this.panel?.scrollIntoView();
    (this.explorer?.stage ?? this.panel)?.focus({ preventScroll: true });
  }

  /** @param {number} cell */
  list(cell) {
    this.cell = cell;
    const own = page.cells[cell];
    const hint = create("p", { className: "hint" }, "Choose a mark in a figure, or a number in the table, to see its runs.");
    this.panel?.replaceChildren(...(own ? [create("h3", {}, own.title), dotsOf(own)] : [hint]));
    this.remember();
  }

  remember() {
    const address = new URLSearchParams([...this.hidden].map((level) => ["hide", level]));
    const view = this.explorer?.view;
    if (this.cell >= 0) address.set("cell", page.cells[this.cell].title);
    if (view && view.over !== null) address.set("over", page.cells[view.over].title);
    if (view && (view.from > view.begin || view.to < view.end)) address.set("time", `${view.from}:${view.to}`);
    if (view?.chart.shown) for (const name of this.explorer?.shownSeries() ?? []) address.append("with", name);
    else for (const key of view?.keys ?? []) if (key.hidden) address.append("without", key.name);
    if (`${address}` !== location.hash.slice(1)) history.replaceState(null, "", `#${address}`);
  }

  update() {
    for (const figure of this.figures) figure.update();
    for (const row of document.querySelectorAll("tbody tr")) {
      const entries = [...row.querySelectorAll("[data-cell]")];
      const gone = entries.filter((entry) => entry.classList.toggle("gone", this.hides(Number(entry.getAttribute("data-cell")))));
      row.toggleAttribute("hidden", entries.length > 0 && gone.length === entries.length);
    }
    for (const box of this.filters.querySelectorAll("input")) box.checked = !this.hidden.has(box.value);
    this.remember();
  }

  /** @param {Explorer} explorer */
  follow(explorer) {
    const over = page.cells.findIndex((cell) => cell.title === this.wanted.get("over"));
    const [from, to] = (this.wanted.get("time") ?? "").split(":").map(Number);
    if (this.cell >= 0) explorer.showGroup(this.cell, over < 0 ? null : over);
    const { chart, keys } = explorer.view;
    if (chart.shown) explorer.showSeries(this.wanted.has("with") ? this.wanted.getAll("with") : chart.shown);
    else for (const key of keys) key.hidden = this.wanted.getAll("without").includes(key.name);
    if (to > from) explorer.zoom(from, to);
    else explorer.draw();
    this.explorer = explorer;
    explorer.onchange = (view) => (this.panel && view.group !== this.cell ? this.list(view.group) : this.remember());
  }

  addFilters() {
    for (const [factor, levels] of Object.entries(page.factors)) {
      const boxes = levels.map(([level, label]) => {
        const onchange = () => this.toggle(`${factor}=${level}`);
        return create("label", {}, create("input", { type: "checkbox", value: `${factor}=${level}`, onchange }), label);
      });
      this.filters.append(create("fieldset", {}, create("legend", {}, factor), ...boxes));
    }
    document.querySelector("figure")?.before(this.filters);
  }

  /** Makes the sentences, the tables and the list of cells lead to their runs. */
  start() {
    if (!this.panel) return;
    this.panel.tabIndex = -1;
    const opener = (/** @type {Element} */ element, /** @type {string} */ attribute, /** @type {string} */ text) => {
      return button(text, () => this.show(Number(element.getAttribute(attribute))));
    };
    for (const sentence of document.querySelectorAll("[data-about]")) sentence.append(" ", opener(sentence, "data-about", "Its runs"));
    for (const entry of document.querySelectorAll("td[data-cell]")) {
      if (entry.textContent) entry.replaceChildren(opener(entry, "data-cell", entry.textContent));
    }
    for (const remarks of document.querySelectorAll("details[data-group]")) {
      remarks.append(create("p", { className: "tools" }, opener(remarks, "data-group", "Show its runs")));
    }
    this.addFilters();
    this.list(this.cell);
    this.update();
    if (this.cell >= 0) this.panel.scrollIntoView();
  }
}
