// A figure of cells, as plot/ drew it. Its marks are read and chosen, and those of hidden levels disappear.

const MARK_HELP = "Point at a mark for its value, and click for its runs; or tap it twice. Keys: ← → mark, Enter its runs.";

class CellFigure {
  /** @param {HTMLElement} figure @param {Chart} chart @param {Choice} choice */
  constructor(figure, chart, choice) {
    this.figure = figure;
    this.chart = chart;
    this.choice = choice;
    /** @type {SVGElement|null} */
    this.current = null;
    this.readout = create("p", { className: "value" });
    this.readout.setAttribute("aria-live", "polite");
    this.rings = create("p", { className: "key" }, "A ring marks a cell that the answer above names.");
    this.code = create("code", { className: "command" });
    const words = chart.plot;
    const name = words.includes("--metric") ? `${words[1]}-${words[words.lastIndexOf("--metric") + 1]}` : words[1];
    figure.append(create("div", { className: "tools" }, saveButton(() => this.picture(), name)), commandBox(this.code));
    for (const box of figure.querySelectorAll(".only")) hintAtScrolling(/** @type {HTMLElement} */ (box), "figure");
    if (figure.querySelector(".mark") && page.cells.length > 1) this.listen();
    this.update();
  }

  /** @param {string} selector @returns {SVGElement[]} */
  all(selector) {
    return [.../** @type {NodeListOf<SVGElement>} */ (this.figure.querySelectorAll(selector))];
  }

  picture() {
    const copy = /** @type {Element} */ (this.all("svg")[0].cloneNode(true));
    for (const part of copy.querySelectorAll(".mark, .entry:not([aria-pressed=false]), .gone")) part.remove();
    for (const cover of copy.querySelectorAll(".entry")) cover.setAttribute("fill", "#fff");
    return copy;
  }

  /** Of the wide drawing or the narrow one, whichever is shown. */
  shownMarks() {
    return this.all(".mark").filter((mark) => mark.getBoundingClientRect().width > 0);
  }

  /** @param {SVGElement|null} mark */
  read(mark) {
    this.current?.classList.remove("current");
    this.current = mark;
    mark?.classList.add("current");
    this.readout.textContent = mark?.getAttribute("aria-label") ?? MARK_HELP;
    this.readout.classList.toggle("hint", !mark);
  }

  /** @param {MouseEvent} event @returns {SVGElement|null} The nearest, if a finger's width reaches it. */
  markAt({ clientX: x, clientY: y }) {
    let [nearest, least] = [/** @type {SVGElement|null} */ (null), 24];
    for (const mark of this.shownMarks()) {
      const { left, right, top, bottom } = mark.getBoundingClientRect();
      const outside = Math.hypot(Math.max(left - x, x - right, 0), Math.max(top - y, y - bottom, 0));
      // Of marks that overlap, the one whose middle is nearer.
      const distance = outside + Math.hypot((left + right) / 2 - x, (top + bottom) / 2 - y) / 1000;
      if (distance < least) [nearest, least] = [mark, distance];
    }
    return nearest;
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const marks = this.shownMarks();
    const place = this.current ? marks.indexOf(this.current) : -1;
    /** @type {Object<string, number>} */
    const places = { ArrowRight: place + 1, ArrowLeft: place - 1, Home: 0, End: marks.length - 1 };
    if (event.key === "Enter" && this.current) this.choice.show(Number(this.current.dataset.cell));
    else if (event.key in places) this.read(marks[Math.min(Math.max(places[event.key], 0), marks.length - 1)] ?? null);
    else return;
    event.preventDefault();
  }

  listen() {
    const still = /** @type {HTMLElement} */ (this.figure.querySelector(".still"));
    still.querySelector("figcaption")?.before(this.readout, this.rings);
    still.tabIndex = 0;
    still.setAttribute("role", "application");
    still.setAttribute("aria-label", MARK_HELP);
    still.onkeydown = (event) => this.press(event);
    still.onpointermove = (event) => event.pointerType === "mouse" && this.read(this.markAt(event));
    still.onclick = (event) => {
      const mark = this.markAt(event);
      // A finger has not pointed first, so its first tap only reads.
      if (mark && mark === this.current) this.choice.show(Number(mark.dataset.cell));
      this.read(mark);
    };
    for (const svg of this.all("svg[role]")) svg.setAttribute("role", "group");
    for (const entry of this.all(".entry")) {
      const toggle = (/** @type {Event} */ event) => {
        event.stopPropagation();
        this.choice.toggle(entry.dataset.level ?? "");
      };
      entry.tabIndex = 0;
      entry.setAttribute("role", "button");
      entry.onclick = toggle;
      // A handler that returns false cancels its key, Tab too.
      entry.onkeydown = (event) => {
        if (event.key !== "Enter" && event.key !== " ") return;
        event.preventDefault();
        toggle(event);
      };
    }
    this.read(null);
  }

  update() {
    const { choice, chart } = this;
    for (const part of this.all("[data-cell]")) part.classList.toggle("gone", choice.hides(Number(part.dataset.cell)));
    const alive = new Set(this.all(".mark:not(.gone)").map((mark) => mark.dataset.trace));
    for (const line of this.all("g[data-trace]:not([data-cell])")) line.classList.toggle("gone", !alive.has(line.dataset.trace));
    const topic = chart.plot.includes("roofline") ? "roofline" : chart.plot[chart.plot.indexOf("--metric") + 1].split("=")[0];
    const isFirst = this.figure === document.querySelector("figure");
    const named = new Set(choice.named.filter(({ figure }) => (figure ? figure === topic : isFirst)).map(({ cell }) => cell));
    for (const mark of this.all(".mark")) mark.classList.toggle("named", named.has(Number(mark.dataset.cell)));
    for (const entry of this.all(".entry")) {
      entry.setAttribute("aria-pressed", String(!choice.hidden.has(entry.dataset.level ?? "")));
    }
    this.code.replaceChildren(...commandLine([...chart.plot, ...flagged("--hide", [...choice.hidden])]));
    if (this.readout.isConnected) this.rings.hidden = !this.all(".mark.named:not(.gone)").length;
  }
}
