// Sorting and filtering tables. A "row" here is a tbody: a row with its remark.

const filterAbove = 12;
const collator = new Intl.Collator("en", { numeric: true });

function element(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

function sortKey(row, column) {
  const cell = row.rows[0].cells[column];
  if ("sort" in cell.dataset) return Number(cell.dataset.sort);
  return [...cell.childNodes].filter((node) => !node.matches?.(".note-link, .shown-source")).map((node) => node.textContent).join("").trim();
}

// Numbers come before words, and words before blanks, in either direction.
function compareKeys(a, b, direction) {
  const rank = (key) => (typeof key === "number" ? 0 : key ? 1 : 2);
  if (rank(a) !== rank(b)) return rank(a) - rank(b);
  return direction * (typeof a === "number" ? a - b : collator.compare(a, b));
}

// Rows never cross a total, which would part them from their sum.
function sorted(rows, column, direction) {
  let part = 0;
  return rows
    .map((row) => {
      const total = row.classList.contains("total");
      if (total) part += 2;
      return { row, part: total ? part - 1 : part, key: sortKey(row, column) };
    })
    .sort((a, b) => a.part - b.part || compareKeys(a.key, b.key, direction))
    .map((entry) => entry.row);
}

// A third click brings back the report's own order.
function offerSorting(table, rows) {
  const heads = [...table.tHead.rows[0].cells];
  heads.forEach((head, column) => {
    if (!head.textContent) return;
    const button = element("button", { type: "button" });
    button.append(...head.childNodes);
    head.append(button);
    button.addEventListener("click", () => {
      const order = { null: "ascending", ascending: "descending" }[head.getAttribute("aria-sort")];
      for (const other of heads) other.removeAttribute("aria-sort");
      if (order) head.setAttribute("aria-sort", order);
      for (const row of order ? sorted(rows, column, order === "ascending" ? 1 : -1) : rows) table.append(row);
    });
  });
}

function offerFilter(bar, rows) {
  const input = element("input", { type: "search", placeholder: "Filter rows", ariaLabel: "Filter rows" });
  const count = element("output");
  const textOf = (row) => [...row.querySelectorAll("th, td")].map((cell) => cell.textContent).join(" ").toLowerCase();
  input.addEventListener("input", () => {
    const texts = rows.map(textOf);
    const words = input.value.toLowerCase().split(/\s+/).filter(Boolean);
    rows.forEach((row, i) => (row.hidden = !words.every((word) => texts[i].includes(word))));
    count.value = words.length ? `${rows.filter((row) => !row.hidden).length} of ${rows.length} rows` : "";
  });
  bar.append(count, input);
}

// Only a table that scrolls sideways needs a stop for the Tab key, and a sign that there is more.
function watchScrolling(box) {
  const update = () => {
    if (box.scrollWidth > box.clientWidth) box.tabIndex = 0;
    else box.removeAttribute("tabindex");
    box.classList.toggle("more", box.scrollLeft + box.clientWidth < box.scrollWidth - 1);
  };
  const sizes = new ResizeObserver(update);
  sizes.observe(box);
  sizes.observe(box.firstElementChild);
  box.addEventListener("scroll", update, { passive: true });
}

for (const frame of document.querySelectorAll(".table")) {
  const table = frame.querySelector("table");
  const bar = frame.querySelector(".table-head");
  const rows = [...table.tBodies];
  if (table.querySelectorAll("tbody:not(.total)").length > 1) offerSorting(table, rows);
  if (rows.length > filterAbove) offerFilter(bar, rows);
}
document.querySelectorAll(".scroll").forEach(watchScrolling);
