// One interactive figure: its key, its buttons, and what the pointer and the keys do.

const HELP = "Point or tap for values, and drag to zoom. Keys: ← → sample, ↑ ↓ line or row, + − zoom, 0 whole time.";
const KEY_HELP = " A name in the key hides its line; a double click, or Shift with it, singles it out.";

class Explorer {
  /** @param {HTMLElement} figure @param {Chart} chart */
  constructor(figure, chart) {
    for (const panel of chart.panels) panel.lines.forEach(addEdges);
    const overlaid = chart.groups.length > 1 && chart.groups.length <= MOST_GROUPS_OVERLAID;
    this.view = newView(chart, overlaid ? ALL_GROUPS : chart.runs.find((run) => run.odd)?.group ?? 0);
    /** @type {Cursor|null} */
    this.cursor = null;
    /** @type {number|null} The x at which a drag began. */
    this.anchor = null;
    this.drawing = drawView(this.view, 600);
    this.marker = create("div", { className: "cursor", hidden: true });
    this.stage = create("div", { className: "stage", tabIndex: 0 });
    this.stage.setAttribute("role", "application");
    this.stage.setAttribute("aria-label", `${chart.panels[0].title} over time. ${HELP}`);
    this.readout = create("p", { className: "readout" });
    this.readout.setAttribute("aria-live", "polite");
    this.keys = create("div", { className: "keys" });
    this.highlights = create("div", { className: "tools" });
    this.code = create("code", { className: "command" });
    /** @type {(view: View) => void} Hears of each change, for the page's address. */
    this.onchange = () => {};
    /** @type {(from: number, to: number) => void} */
    this.ondrag = () => {};
    this.reset = button("Whole time", () => this.zoom(this.view.begin, this.view.end));
    const choose = () => this.showGroup(Number(this.chooser.value), this.overlay.value ? Number(this.overlay.value) : null);
    /** @type {HTMLSelectElement} */
    this.chooser = create("select", { onchange: choose });
    /** @type {HTMLSelectElement} */
    this.overlay = create("select", { onchange: choose }, new Option("nothing", ""));
    this.overlay.append(...chart.groups.map(({ name }, index) => new Option(name, String(index))));
    if (overlaid) this.chooser.append(new Option("all groups", String(ALL_GROUPS)));
    this.chooser.append(...chart.groups.map(({ name }, index) => new Option(name, String(index))));
    const lists = [create("label", {}, "Runs of ", this.chooser), create("label", {}, "laid over ", this.overlay)];
    const choice = chart.groups.length > 1 ? [create("div", { className: "tools" }, ...lists)] : [];
    const shown = create("div", {}, this.readout, this.stage);
    figure.prepend(create("div", { className: "live" }, ...choice, this.keys, this.highlights, shown, this.tools(), commandBox(this.code)));
    this.listen();
    this.showGroup(this.view.group);
    if (chart.shown) this.showSeries(chart.shown);
  }

  /** @returns {string[]} */
  shownSeries() {
    return this.view.keys.flatMap((key) => (key.hidden ? [] : key.lines[0].metric ?? []));
  }

  /**
   * Of a recording's series, shows only these, in this order.
   * @param {string[]} names
   */
  showSeries(names) {
    const { keys, chart } = this.view;
    const place = (/** @type {Line} */ line) => (names.includes(line.metric ?? "") ? names.indexOf(line.metric ?? "") : names.length);
    keys.sort((a, b) => place(a.lines[0]) - place(b.lines[0]));
    chart.panels.sort((a, b) => place(a.lines[0]) - place(b.lines[0]));
    for (const key of keys) key.hidden = place(key.lines[0]) === names.length;
    this.keys.replaceChildren(...keys.filter((key) => !key.hidden).map((key) => this.keyButton(key)));
    this.cursor = null;
    this.draw();
  }

  tools() {
    const { heat, lines } = this.view.chart.panels[0];
    const rows = button(`All ${lines.length} rows`, () => {
      this.view.allRows = !this.view.allRows;
      rows.textContent = this.view.allRows ? `The first ${HEAT_ROWS} rows` : `All ${lines.length} rows`;
      this.cursor = null;
      this.draw();
    });
    const named = () => (heat || this.view.keys.length < 2 ? [] : this.view.keys.filter((key) => !key.hidden));
    const buttons = [button("Zoom in", () => this.zoomBy(0.5)), button("Zoom out", () => this.zoomBy(2)), this.reset];
    const unhide = () => {
      for (const key of this.view.keys) key.hidden = false;
      this.draw();
    };
    if (heat && lines.length > HEAT_ROWS) buttons.push(rows);
    if (!heat && !this.view.chart.shown) buttons.push(button("All lines", unhide));
    return create("div", { className: "tools" }, ...buttons, saveButton(() => withKey(this.drawing.svg, named()), `${heat ? "heatmap" : "timeline"}-${this.view.chart.panels[0].metric}`));
  }

  /** @param {number} group @param {number|null} over */
  showGroup(group, over = null) {
    const { chart, allRows } = this.view;
    this.view = { ...newView(chart, group, group === ALL_GROUPS || over === group ? null : over), allRows };
    this.chooser.value = String(group);
    this.overlay.value = String(this.view.over ?? "");
    this.cursor = null;
    // A recording has hundreds of series, and starts with none of them.
    for (const key of chart.shown ? this.view.keys : []) key.hidden = true;
    const keys = chart.panels[0].heat || chart.shown || this.view.keys.length < 2 ? [] : this.view.keys;
    this.keys.replaceChildren(...keys.map((key) => this.keyButton(key)));
    const odd = chart.runs.flatMap((run, index) => {
      const [from, to] = run.window ?? [this.view.begin, this.view.end];
      return run.odd && (group === ALL_GROUPS || run.group === group) ? [{ label: run.name, from, to, run: index }] : [];
    });
    const highlights = [...chart.highlights, ...odd].map((highlight) => button(highlight.label, () => this.goTo(highlight)));
    this.highlights.replaceChildren(...(highlights.length ? ["Go to", ...highlights] : []));
    this.draw();
  }

  /** @param {Key} key */
  keyButton(key) {
    const press = (/** @type {MouseEvent} */ event) => {
      const alone = event.shiftKey || event.detail > 1;
      for (const other of this.view.keys) other.hidden = alone ? other !== key : other.hidden !== (other === key);
      this.cursor = null;
      this.draw();
    };
    return create("button", { type: "button", onclick: press }, swatch(key.pen), key.name);
  }

  draw() {
    const { view } = this;
    this.drawing = drawView(view, this.stage.clientWidth || 600);
    this.stage.replaceChildren(this.drawing.svg, this.marker);
    Object.assign(this.stage.dataset, { from: view.from, to: view.to });
    [...this.keys.children].forEach((own, i) => own.setAttribute("aria-pressed", String(!view.keys[i].hidden)));
    const words = plotOfView(view);
    this.code.replaceChildren(...(words ? commandLine(words) : ["Nothing is shown."]));
    this.showCursor();
    this.onchange(view);
  }

  /** @param {number} left @param {number} right @param {number} top @param {number} bottom */
  mark(left, right, top, bottom) {
    const box = { left, width: Math.max(right - left, 2), top, height: bottom - top };
    for (const [name, pixels] of Object.entries(box)) this.marker.style.setProperty(name, `${pixels}px`);
    this.marker.hidden = false;
  }

  showCursor() {
    const { view, cursor } = this;
    const [first, last] = [this.drawing.frames[0], this.drawing.frames[this.drawing.frames.length - 1]];
    this.marker.hidden = true;
    const help = HELP + (this.keys.children.length ? KEY_HELP : "");
    this.readout.classList.toggle("reading", cursor !== null);
    this.readout.replaceChildren(...(cursor ? readOut(view, cursor) : [create("span", { className: "hint" }, help)]));
    if (!cursor) return;
    const [left, right] = [0, 1].map((side) => placeOf(view, first, cursor.line.edges[cursor.step + side]));
    const row = first.top + shownLines(view, first.panel).findIndex(({ line }) => line === cursor.line) * ROW_HEIGHT;
    if (first.panel.heat) this.mark(left, right, row - 2, row + ROW_HEIGHT + 1);
    else this.mark(left, right, first.top, last.top + last.height);
  }

  /** @param {number} from @param {number} to */
  zoom(from, to) {
    const { view } = this;
    // Past a billionth of the run, the ticks would lose their digits.
    const span = Math.min(Math.max(to - from, view.end * 1e-9), view.end - view.begin);
    view.from = Math.min(Math.max(from, view.begin), view.end - span);
    view.to = span < view.end - view.begin ? view.from + span : view.end;
    view.from = Math.max(view.from, view.begin);
    this.draw();
  }

  /** @param {number} factor */
  zoomBy(factor) {
    const { view, cursor } = this;
    const centre = cursor ? (cursor.line.edges[cursor.step] + cursor.line.edges[cursor.step + 1]) / 2 : (view.from + view.to) / 2;
    this.zoom(centre - (factor * (view.to - view.from)) / 2, centre + (factor * (view.to - view.from)) / 2);
  }

  /** @param {Stretch} highlight */
  goTo({ from, to, run, series }) {
    if (series?.length) this.showSeries(series);
    const { chart } = this.view;
    const line = chart.panels.flatMap((panel) => panel.lines).find((own) => own.run === (run ?? 0));
    const panel = chart.panels.find((own) => line && own.lines.includes(line));
    if (!line || !panel) return;
    // The runs that the reader has chosen stay, and this one joins them.
    for (const key of this.view.keys) key.hidden = key.hidden && !key.lines.includes(line);
    this.cursor = { panel, line, step: stepAt(line, (from + to) / 2) };
    const step = line.edges[this.cursor.step + 1] - line.edges[this.cursor.step];
    const margin = series ? Math.max(to - from, 20 * step) : Math.max((to - from) / 2, 10 * step);
    this.zoom(from - margin, to + margin);
    this.stage.focus();
  }

  /** @param {number} x @returns {number} */
  timeAt(x) {
    const [{ left, width }] = this.drawing.frames;
    return this.view.from + Math.min(Math.max((x - left) / width, 0), 1) * (this.view.to - this.view.from);
  }

  /**
   * Reads the row under the pointer; or of several runs an odd one, else the first.
   * @param {number} x @param {number} y
   */
  point(x, y) {
    const { frames } = this.drawing;
    const { panel, top } = frames.find((frame) => y < frame.top + frame.height + 10) ?? frames[frames.length - 1];
    const [shown, time] = [shownLines(this.view, panel), this.timeAt(x)];
    const row = Math.min(Math.max(Math.floor((y - top) / ROW_HEIGHT), 0), shown.length - 1);
    const running = shown.filter(({ line }) => line.edges[0] <= time && time <= line.edges[line.means.length]);
    const odd = running.find(({ line }) => this.view.chart.runs[line.run].odd);
    const line = (panel.heat ? shown[row] : odd ?? running[0] ?? shown[0])?.line;
    const reach = (4 * (this.view.to - this.view.from)) / frames[0].width;
    this.cursor = line ? { panel, line, step: stepNear(line, time, reach) } : null;
    this.showCursor();
  }

  /** @param {number} steps @param {number} lines */
  move(steps, lines) {
    const { view } = this;
    const all = view.chart.panels.flatMap((panel) => shownLines(view, panel).map(({ line }) => ({ panel, line })));
    const old = this.cursor;
    const index = old ? all.findIndex(({ line }) => line === old.line) + lines : 0;
    const next = all[Math.min(Math.max(index, 0), all.length - 1)];
    if (!next) return;
    const time = old ? (old.line.edges[old.step] + old.line.edges[old.step + 1]) / 2 : view.from;
    const wanted = stepAt(next.line, time) + (old || !isFinite(steps) ? steps : 0);
    const step = Math.min(Math.max(wanted, 0), next.line.means.length - 1);
    this.cursor = { ...next, step };
    const [from, to] = [next.line.edges[step], next.line.edges[step + 1]];
    if (to <= view.from || from >= view.to) this.zoomBy(1);
    else this.showCursor();
    if (next.panel.heat) this.marker.scrollIntoView({ block: "center" });
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const stride = event.shiftKey ? 10 : 1;
    /** @type {Object<string, () => void>} */
    const actions = {
      ArrowLeft: () => this.move(-stride, 0),
      ArrowRight: () => this.move(stride, 0),
      ArrowUp: () => this.move(0, -1),
      ArrowDown: () => this.move(0, 1),
      Home: () => this.move(-Infinity, 0),
      End: () => this.move(Infinity, 0),
      "+": () => this.zoomBy(0.5),
      "=": () => this.zoomBy(0.5),
      "-": () => this.zoomBy(2),
      0: () => this.reset.click(),
      Escape: () => this.reset.click(),
    };
    if (!actions[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    actions[event.key]();
  }

  listen() {
    const { stage } = this;
    const placeOfEvent = (/** @type {PointerEvent} */ event) => {
      const box = stage.getBoundingClientRect();
      return [event.clientX - box.left, event.clientY - box.top];
    };
    // Anything shorter is a click or a tap.
    const dragged = (/** @type {number} */ x) => this.anchor !== null && Math.abs(x - this.anchor) > 8;
    stage.onpointerdown = (event) => {
      const [x, y] = placeOfEvent(event);
      this.anchor = x;
      if (event.isTrusted) stage.setPointerCapture(event.pointerId);
      this.point(x, y);
    };
    stage.onpointermove = (event) => {
      const [x, y] = placeOfEvent(event);
      this.point(x, y);
      if (dragged(x)) this.mark(Math.min(x, this.anchor ?? x), Math.max(x, this.anchor ?? x), 0, stage.clientHeight);
    };
    stage.onpointerup = (event) => {
      const [x] = placeOfEvent(event);
      const [from, to] = [this.timeAt(x), this.timeAt(this.anchor ?? x)].sort((a, b) => a - b);
      if (dragged(x) && to > from) {
        this.zoom(from, to);
        this.ondrag(from, to);
      }
      this.anchor = null;
    };
    stage.onpointerleave = (event) => {
      // A finger leaves with every tap, and its reading must stay.
      if (event.pointerType !== "mouse") return;
      this.cursor = null;
      this.showCursor();
    };
    stage.onpointercancel = () => (this.anchor = null);
    stage.ondblclick = () => this.zoom(this.view.begin, this.view.end);
    stage.onkeydown = (event) => this.press(event);
    window.addEventListener("resize", () => this.draw());
  }
}
