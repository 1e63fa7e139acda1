// A grid's selectors, switches and legend, and the way from its map to a chart.

function make(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const markerOf = (variant, suffix = "") => make("span", { className: `marker colour-${variant.colour} shape-${variant.shape}` }, variant.name + suffix);

// Each control leaves a function in grid.syncs that makes it show the state.
function selector(grid, name, label, choices, read, write) {
  const select = make("select", { name }, ...choices.map(([value, text]) => make("option", { value }, text)));
  const control = make("label", {}, label, select);
  select.addEventListener("change", () => {
    write(Number(select.value));
    showGrid(grid);
  });
  grid.syncs.push(() => {
    control.hidden = read() === null;
    select.value = read();
  });
  return control;
}

// Some combinations were never measured, so the other selectors follow to the nearest that was.
function chooseValue({ spec, state }, factor, value) {
  const free = (f) => f === state.rows || f === state.columns;
  const likeness = ({ at }) => at.reduce((sum, own, f) => sum + (own !== state.at[f] ? 0 : free(f) ? 0.1 : 1), 0);
  const nearest = spec.panels.filter(({ at }) => at[factor] === value).reduce((best, panel) => (likeness(panel) > likeness(best) ? panel : best));
  state.at = nearest.at;
}

function factorSelectors(grid) {
  const { spec, state } = grid;
  const side = (own, other, label) =>
    selector(grid, own, label, [[-1, "(none)"], ...spec.factors.map(({ name }, f) => [f, name])], () => state[own], (f) => {
      if (f >= 0 && f === state[other]) state[other] = state[own];
      state[own] = f;
    });
  const values = spec.factors.map(({ name, values }, f) => {
    const measured = new Set(spec.panels.map(({ at }) => at[f]));
    const choices = [...values.entries()].filter(([value]) => measured.has(value));
    const read = () => (f === state.rows || f === state.columns ? null : state.at[f]);
    return selector(grid, `factor-${f}`, name, choices, read, (value) => chooseValue(grid, f, value));
  });
  if (!values.length) return [];
  return [...(values.length > 1 || spec.rows >= 0 ? [side("rows", "columns", "Rows")] : []), side("columns", "rows", "Columns"), ...values];
}

function switches(grid) {
  const { spec, state, base } = grid;
  const offered = {
    logX: spec.option.xAxis[0].type !== "category" && "Log x",
    logY: "Log y",
    sharedY: spec.panels.length > 1 && "Same y in all charts",
    relative: base && spec.panels.some(({ curves }) => curves.some(({ pct }) => pct)) && `Relative to ${base.name}`,
  };
  return Object.entries(offered).filter(([, label]) => label).map(([name, label]) => {
    const box = make("input", { type: "checkbox", name, checked: state[name] });
    box.addEventListener("change", () => {
      state[name] = box.checked;
      showGrid(grid);
    });
    return make("label", {}, box, label);
  });
}

function legend(grid) {
  const { off } = grid.state;
  return [...grid.spec.variants.entries()].filter(([, { name }]) => name).sort(([, a], [, b]) => !a.base - !b.base).map(([i, variant]) => {
    const button = make("button", { type: "button", className: "quiet", ariaPressed: "true", title: "Show or hide" }, markerOf(variant, variant.base ? " (baseline)" : ""));
    button.addEventListener("click", () => {
      if (!off.delete(i)) off.add(i);
      button.ariaPressed = !off.has(i);
      showGrid(grid);
    });
    return button;
  });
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

// The map is one stop for the Tab key; the arrows move within it. Returns the button that leads back.
function offerMap(grid, map) {
  const table = Object.assign(map.querySelector("table"), { role: "grid", ariaLabel: "Changes. Enter shows a cell's chart." });
  let current = table.querySelector(`[data-panel="${grid.spec.start}"]`) ?? table.querySelector("[data-panel]");
  current.tabIndex = 0;
  const moveTo = (cell) => {
    if (cell !== current) current.removeAttribute("tabindex");
    Object.assign((current = cell), { tabIndex: 0 }).focus();
  };
  const back = make("button", { type: "button", className: "quiet back", onclick: () => current.focus() }, "\u2191 Back to the map");
  const follow = (cell) => {
    moveTo(cell);
    table.querySelector("[aria-current]")?.removeAttribute("aria-current");
    cell.ariaCurrent = "true";
    goToPanel(grid, grid.spec.panels[cell.dataset.panel]);
  };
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
