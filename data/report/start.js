// Brings the page to life. It reads and prints without this.

/** @type {Chart[]} One for each figure, in order. */
const charts = JSON.parse(document.getElementById("charts")?.textContent ?? "[]");

const choice = new Choice();
document.querySelectorAll("figure").forEach((figure, index) => {
  const chart = charts[index];
  if (!chart.panels) {
    choice.figures.push(new CellFigure(figure, chart, choice));
    return;
  }
  const explorer = new Explorer(figure, chart);
  if (chart.shown) choice.tools = new RecordingTools(explorer);
  if (!chart.panels[0].heat) choice.follow(explorer);
});
choice.start();
document.querySelectorAll("div.table").forEach((box) => enliven(/** @type {HTMLElement} */ (box)));
window.addEventListener("beforeprint", () => {
  for (const cell of document.querySelectorAll("details[data-group]")) cell.setAttribute("open", "");
});
