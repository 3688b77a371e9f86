// Tables sort by any column, and say when some of it is out of sight.

const PREFIXES = { n: 1e-9, µ: 1e-6, m: 1e-3, k: 1e3, K: 1e3, M: 1e6, G: 1e9, T: 1e12, P: 1e15 };

/**
 * The size of a cell such as "−1.5 GB/s"; NaN for text.
 * @param {string} text @returns {number}
 */
function sizeOf(text) {
  const match = /^[<×+]?([−-]?[\d.]+(?:e[+-]?\d+)?) ?(?:([nµm])s\b|([kKMGTP])(?![a-hj-z]))?/.exec(text);
  const prefix = /** @type {keyof PREFIXES|undefined} */ (match?.[2] ?? match?.[3]);
  const percent = text.includes("%") && /^[+−]/.test(text);
  const size = match ? Number(match[1].replace("−", "-")) * (prefix ? PREFIXES[prefix] : 1) : NaN;
  return percent ? 1 + size / 100 : size;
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
  const keyed = rows.map((row) => ({ row, text: row.cells[heading.cellIndex].textContent ?? "" }));
  keyed.sort((a, b) => {
    const [left, right] = numeric ? [sizeOf(a.text), sizeOf(b.text)] : [NaN, NaN];
    if (isNaN(left) !== isNaN(right)) return isNaN(left) ? 1 : -1;
    return (isNaN(left) ? collator.compare(a.text, b.text) : left - right) * (descending ? -1 : 1);
  });
  const sorted = document.createDocumentFragment();
  for (const { row } of keyed) sorted.append(row);
  body.prepend(sorted);
}

/** @param {HTMLElement} box @returns {void} */
function enliven(box) {
  const table = /** @type {HTMLTableElement} */ (box.firstElementChild);
  for (const heading of table.rows.length > 4 ? table.querySelectorAll("thead tr:last-child th") : []) {
    const sorter = button(heading.textContent ?? "", () => sortBy(table, /** @type {HTMLTableCellElement} */ (heading)));
    heading.replaceChildren(sorter);
  }
  const hint = create("p", { className: "hint" });
  box.before(hint);
  const update = () => {
    const sides = [box.scrollWidth > box.clientWidth + 1 && "columns →", box.scrollHeight > box.clientHeight + 1 && "rows ↓"];
    hint.hidden = !sides.some(Boolean);
    hint.textContent = `Scroll the table for more ${sides.filter(Boolean).join(" and ")}`;
  };
  window.addEventListener("resize", update);
  update();
}
