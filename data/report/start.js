// Brings the page to life. It reads and prints without this.

/** @type {Chart[]} One for each figure, in order. */
const charts = JSON.parse(document.getElementById("charts")?.textContent ?? "[]");

document.querySelectorAll("figure").forEach((figure, index) => {
  const { plot } = charts[index];
  if (plot) {
    const save = saveButton(() => /** @type {Element} */ (figure.querySelector("svg")));
    figure.append(create("div", { className: "tools" }, save), commandBox(create("code", { className: "command" }, ...commandLine(plot))));
    return;
  }
  const explorer = new Explorer(figure, charts[index]);
  for (const cell of document.querySelectorAll("details[data-group]")) {
    const show = button("Show its runs", () => {
      explorer.showGroup(Number(cell.getAttribute("data-group")));
      explorer.stage.focus();
    });
    cell.append(create("p", { className: "tools" }, show));
  }
});
document.querySelectorAll("div.table").forEach((box) => enliven(/** @type {HTMLElement} */ (box)));
window.addEventListener("beforeprint", () => {
  for (const cell of document.querySelectorAll("details[data-group]")) cell.setAttribute("open", "");
});
