// A grid's map: its headings, and the way from a cell to its chart.

// Pins the rows' headings side by side. Where they would leave the cells no room, the outer ones give way.
function pinHeadings(map) {
  const [box, head] = [map.querySelector(".scroll"), map.querySelector("thead")];
  const widths = [...head.querySelectorAll("tr:last-child [data-depth]")].map((cell) => cell.getBoundingClientRect().width);
  const upTo = (depth) => widths.slice(0, depth).reduce((sum, width) => sum + width, 0);
  const side = Math.min(upTo(widths.length), box.clientWidth * 0.65);
  map.classList.toggle("pinned", box.scrollWidth > box.clientWidth || box.scrollHeight > box.clientHeight + 1);
  map.style.setProperty("--side", `${side}px`);
  map.style.setProperty("--head", `${head.getBoundingClientRect().height}px`);
  for (const cell of map.querySelectorAll("[data-depth]")) cell.style.left = `${upTo(cell.dataset.depth) + side - upTo(widths.length)}px`;
}

// Returns the cell that a key leads to, passing over empty ones.
function cellByKey(table, cell, key) {
  const rows = [...table.querySelectorAll("tbody tr")].map((row) => [...row.querySelectorAll("td")]);
  const row = rows.findIndex((cells) => cells.includes(cell));
  const column = rows[row].indexOf(cell);
  const down = rows.map((cells) => cells[column]);
  const ahead = {
    ArrowRight: rows[row].slice(column + 1), ArrowLeft: rows[row].slice(0, column).reverse(),
    ArrowDown: down.slice(row + 1), ArrowUp: down.slice(0, row).reverse(),
    Home: rows[row], End: [...rows[row]].reverse(),
  }[key];
  return ahead && (ahead.find((other) => other.dataset.panel) ?? cell);
}

// Of a panel's cells, one for each candidate, returns that with the worst news or else the best.
function gravest(cells) {
  const shades = ["worse-4", "worse-3", "worse-2", "worse-1", "suspect", "better-4", "better-3", "better-2", "better-1"];
  return shades.flatMap((shade) => cells.filter((cell) => cell.classList.contains(shade)))[0] ?? cells[0];
}

// The map is one stop for the Tab key; the arrows move within it. Returns the button that leads back.
function offerMap(grid, map) {
  const table = Object.assign(map.querySelector("table"), { role: "grid", ariaLabel: "Changes. Enter shows a cell's chart." });
  const cellsOf = (panel) => [...table.querySelectorAll(`[data-panel="${panel}"]`)];
  let current = gravest(cellsOf(grid.spec.start)) ?? table.querySelector("[data-panel]");
  current.tabIndex = 0;
  const makeCurrent = (cell) => {
    if (cell !== current) current.removeAttribute("tabindex");
    current = Object.assign(cell, { tabIndex: 0 });
  };
  const moveTo = (cell) => {
    makeCurrent(cell);
    cell.focus();
  };
  const back = make("button", { type: "button", className: "quiet back", onclick: () => current.focus() }, "\u2191 Back to the map");
  const follow = (cell) => {
    moveTo(cell);
    goToPanel(grid, grid.spec.panels[cell.dataset.panel]);
  };
  grid.syncs.push(() => {
    const cells = cellsOf(grid.spec.panels.indexOf(grid.state.chosen));
    table.querySelector("[aria-current]")?.removeAttribute("aria-current");
    if (!cells.length) return;
    if (!cells.includes(current)) makeCurrent(gravest(cells));
    current.ariaCurrent = "true";
  });
  const sizes = new ResizeObserver(() => pinHeadings(map));
  for (const part of [map, table]) sizes.observe(part);
  table.addEventListener("click", ({ target }) => target.dataset.panel && follow(target));
  table.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const next = cellByKey(table, current, event.key);
    if (next) moveTo(next);
    else if (event.key === "Enter" || event.key === " ") follow(current);
    else return;
    event.preventDefault();
  });
  grid.body.addEventListener("keydown", ({ key }) => key === "Escape" && current.focus());
  map.querySelector(".map-hint").hidden = false;
  return back;
}
