// Tables sort by any column, are saved as they stand, and say when some of them is out of sight.

/** @param {HTMLElement} cell @returns {number} NaN if the cell has none. */
function numberIn(cell) {
  return parseFloat(cell.dataset.value ?? cell.textContent ?? "");
}

/** @param {HTMLTableElement} table @param {HTMLTableCellElement} heading */
function sortBy(table, heading) {
  const numeric = heading.classList.contains("number");
  const order = heading.getAttribute("aria-sort");
  const descending = order ? order === "ascending" : numeric;
  for (const other of table.querySelectorAll("[aria-sort]")) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
  const [body, collator] = [table.tBodies[0], new Intl.Collator(undefined, { numeric: true })];
  const rows = [...body.rows].filter((row) => row.className !== "closing");
  const keyed = rows.map((row) => ({ row, cell: row.cells[heading.cellIndex] }));
  keyed.sort((a, b) => {
    const [left, right] = [a, b].map(({ cell }) => (numeric ? numberIn(cell) : NaN));
    if (isNaN(left) !== isNaN(right)) return isNaN(left) ? 1 : -1;
    return (isNaN(left) ? collator.compare(a.cell.textContent ?? "", b.cell.textContent ?? "") : left - right) * (descending ? -1 : 1);
  });
  const sorted = document.createDocumentFragment();
  for (const { row } of keyed) sorted.append(row);
  body.prepend(sorted);
}

/** @param {HTMLTableElement} table @returns {string} In the order, the units and the words that are shown. */
function tableAsCsv(table) {
  const quoted = (/** @type {string} */ text) => `"${(/^\s*[=+@-]/.test(text) ? "'" : "") + text.replace(/"/g, '""')}"`;
  const rows = [...table.rows].filter((row) => !row.hidden);
  /** @type {HTMLTableCellElement[][]} */
  const grid = rows.map((row) => [...row.cells].flatMap((cell) => Array(cell.colSpan).fill(cell)));
  const isGone = (/** @type {HTMLElement} */ cell) => cell.classList.contains("gone");
  const isShown = (/** @type {number} */ column) => {
    const figures = grid.map((cells) => cells[column]).filter((cell) => cell?.hasAttribute("data-cell"));
    return !figures.length || !figures.every(isGone);
  };
  const lines = grid.map((cells) => cells.filter((_, column) => isShown(column)).map((cell) => quoted(isGone(cell) ? "" : cell.textContent ?? "")));
  return `${lines.join("\n")}\n`;
}

/** @param {HTMLElement} box @param {string} what @returns {void} */
function hintAtScrolling(box, what) {
  const hint = create("p", { className: "hint" });
  box.before(hint);
  const update = () => {
    const sides = [box.scrollWidth > box.clientWidth + 1 && "→", box.scrollHeight > box.clientHeight + 1 && "↓"];
    hint.hidden = !sides.some(Boolean);
    hint.textContent = `Scroll the ${what} for more ${sides.filter(Boolean).join(" and ")}`;
  };
  window.addEventListener("resize", update);
  update();
}

/** @param {HTMLElement} box @returns {void} */
function enliven(box) {
  const table = /** @type {HTMLTableElement} */ (box.firstElementChild);
  const name = (box.getAttribute("aria-label") ?? "").replace("Table of ", "");
  const link = box.parentElement?.querySelector(`a[download="${name}.csv"]`);
  link?.setAttribute("download", fileName(`${name}-tidy.csv`));
  link?.before(button("Save as shown", () => save(tableAsCsv(table), "text/csv", `${name}.csv`)));
  // The rows of a tree mean something only in their order.
  const isTree = name === "topdown";
  table.classList.toggle("tree", isTree);
  for (const heading of table.rows.length > 4 && !isTree ? table.querySelectorAll("thead tr:last-child th") : []) {
    const sorter = button(heading.textContent ?? "", () => sortBy(table, /** @type {HTMLTableCellElement} */ (heading)));
    heading.replaceChildren(sorter);
  }
  hintAtScrolling(box, "table");
}
