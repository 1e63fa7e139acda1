// What is folded opens for printing, unless it would fill sheets. The style sheet says what stays folded.

const printedRows = 30;

function rowsIn(details) {
  return [...details.querySelectorAll("tbody, .tree-row, .finding, li")].filter((row) => row.closest("details") === details).length;
}

const openedForPrinting = [];
addEventListener("beforeprint", () => {
  document.documentElement.classList.add("printing");
  const folded = [...document.querySelectorAll("main details:not([open], .counts)")];
  openedForPrinting.push(...folded.filter((details) => rowsIn(details) <= printedRows));
  for (const details of openedForPrinting) details.open = true;
});
addEventListener("afterprint", () => {
  document.documentElement.classList.remove("printing");
  for (const details of openedForPrinting.splice(0)) details.open = false;
});
