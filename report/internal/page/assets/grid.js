// Lays out each grid's panels as its controls say, and draws those in view.

const isPrinting = () => document.documentElement.classList.contains("printing");
const isFree = (state, factor) => factor === state.rows || factor === state.columns;
const factorLabel = ({ name, values }, value) => [make("span", { className: "factor-name" }, `${name} `), make("b", {}, values[value])];

function prepareGrid(figure) {
  const spec = { factors: [], variants: [], ...JSON.parse(figure.querySelector("script").textContent) };
  spec.panels = spec.panels.map((panel) => ({ at: [], curves: [], ...panel }));
  const grid = {
    figure, spec, slots: [], syncs: [],
    title: figure.querySelector("figcaption").textContent,
    base: spec.variants.find(({ base }) => base),
    body: make("div", {}),
    shown: make("p", { className: "sweep-shown", ariaLive: "polite" }),
    astray: make("p", { className: "sweep-astray" }, "This report lacks the case that the link names; the nearest is shown."),
    state: startState(spec),
  };
  grid.viewport = new IntersectionObserver(() => drawInView(grid), { rootMargin: `${nearby}px` });
  const [map, frame] = [figure.querySelector(".map"), figure.querySelector(".sweep-charts")];
  const controls = [factorSelectors(grid), switches(grid)].filter((list) => list.length);
  const key = make("div", { className: "sweep-key" }, ...legend(grid), saveButton("Save image", grid.title, () => saveGrid(grid)), map ? offerMap(grid, map) : "");
  frame.append(...controls.map((list) => make("div", { className: "sweep-controls" }, ...list)), make("div", { className: "sweep-head" }, key, grid.astray, grid.shown), grid.body);
  figure.querySelector(".alt").hidden = true;
  frame.hidden = false;
  return grid;
}

// Words a place as "scan = index, cache = cold", with some of its factors or all.
function caseOf({ spec }, at, takes = () => true) {
  return spec.factors.flatMap(({ name, values }, f) => (takes(f) ? `${name} = ${values[at[f]]}` : [])).join(", ");
}

function describeAxes({ spec, state, base, slots }) {
  const [[x], [y]] = [spec.option.xAxis, spec.option.yAxis];
  const axis = (letter, name, ...traits) => `${letter}: ${[name, ...traits].filter(Boolean).join(", ") || "value"}.`;
  const hasRuns = slots.some(({ panel }) => panel.curves.some(({ runs }) => runs));
  return [
    axis("x", x.name, state.logX && "log scale"),
    axis("y", y.name, state.relative && `change against ${base.name}`, state.logY && "log scale", slots.length > 1 && (state.sharedY ? "the same in all charts" : "fitted to each chart")),
    hasRuns && (state.relative ? "Single runs are not drawn." : "Pale points are single runs."),
    state.off.size && `Hidden: ${[...state.off].map((i) => spec.variants[i].name).join(", ")}.`,
  ].filter(Boolean);
}

// Says in words what the controls say, since paper has none.
function describeGrid(grid) {
  const { spec, state, slots } = grid;
  const fixed = caseOf(grid, state.at, (f) => !isFree(state, f));
  const count = spec.panels.length > slots.length && `${whole(slots.length)} of ${counted(spec.panels.length, "chart")}.`;
  return [count, fixed && `At ${fixed}.`, ...describeAxes(grid)].filter(Boolean).join(" ");
}

// The title gives the factor that runs across; the rest of the case is there for narrow windows.
function addSlot(grid, panel, title, across) {
  const { spec, state } = grid;
  const place = spec.factors.map(({ name, values }, f) => `${name} ${values[panel.at[f]]}`).join(", ");
  const slot = { panel, placed: placePanel(grid, panel), plot: make("div", { className: "plot", role: "img", ariaLabel: `Chart${place && `: ${place}`}` }) };
  const axes = `${state.relative ? "change in " : ""}${spec.option.yAxis[0].name ?? "value"} by ${spec.option.xAxis[0].name ?? "x"}`;
  const rest = [caseOf(grid, panel.at, (f) => f !== across).replaceAll(" = ", "="), axes].filter(Boolean).join("; ");
  const save = spec.panels.length > 1 ? saveButton("Save", place, () => savePanel(grid, slot)) : "";
  const head = make("div", { className: "panel-head" }, title, make("p", { className: "panel-case" }, rest), save);
  const className = panel === state.chosen && spec.panels.length > 1 ? "panel chosen" : "panel";
  slot.frame = make("div", { className, tabIndex: -1, role: "group", ariaLabel: place }, head, slot.plot, panelFoot(slot.placed));
  grid.slots.push(slot);
  return slot.frame;
}

// Returns the rows. What would be a single column runs across instead, and wraps.
function buildRows(grid) {
  const { spec, state } = grid;
  const panels = spec.panels.filter(({ at }) => at.every((value, f) => isFree(state, f) || value === state.at[f]));
  const valuesOf = (f) => [...new Set(panels.map(({ at }) => at[f]))].sort((a, b) => a - b);
  const oneColumn = state.columns < 0 || (valuesOf(state.columns).length === 1 && valuesOf(state.rows).length > 1);
  const [down, across] = oneColumn ? [state.columns, state.rows] : [state.rows, state.columns];
  const byPlace = new Map(panels.map((panel) => [`${panel.at[down]} ${panel.at[across]}`, panel]));
  const columns = valuesOf(across);
  grid.across = columns.length;
  grid.rows = [];
  return valuesOf(down).map((row) => {
    const cells = columns.map((column) => {
      const title = make("p", { className: "panel-title" }, ...(across < 0 ? [] : factorLabel(spec.factors[across], column)));
      const panel = byPlace.get(`${row} ${column}`);
      return panel ? addSlot(grid, panel, title, across) : make("div", { className: "panel" }, make("div", { className: "panel-head" }, title), make("p", { className: "unmeasured" }, "Not measured"));
    });
    grid.rows.push(cells.map((cell) => grid.slots.find(({ frame }) => frame === cell)));
    const heading = down < 0 ? "" : make("p", {}, ...factorLabel(spec.factors[down], row));
    return make("div", { className: "panel-row" }, heading, make("div", { className: "panels" }, ...cells));
  });
}

function showGrid(grid) {
  grid.viewport.disconnect();
  for (const { instance } of grid.slots.splice(0)) instance?.dispose();
  grid.body.replaceChildren(...buildRows(grid));
  grid.reach = {
    xs: [...new Set(grid.slots.flatMap(({ placed }) => placed.xs))].sort((a, b) => a - b),
    ys: grid.slots.flatMap(({ placed }) => (placed.ys.length ? extent(placed.ys) : [])),
  };
  grid.astray.hidden = !grid.state.astray;
  grid.shown.textContent = describeGrid(grid);
  for (const sync of grid.syncs) sync();
  sizeGrid(grid);
  for (const { plot } of grid.slots) grid.viewport.observe(plot);
  drawInView(grid);
}

// Keeps a row on one line while its charts stay legible, and otherwise wraps it evenly.
function sizeGrid({ body, across, slots, spec }) {
  const width = body.clientWidth;
  const fits = width / across >= (isPrinting() ? 130 : width < 600 ? 240 : 170);
  const lines = fits ? 1 : Math.ceil(across / Math.max(1, Math.floor(width / (isPrinting() ? 160 : 240))));
  const count = Math.ceil(across / lines);
  const [tallest, labels] = [isPrinting() ? 180 : slots.length > 1 ? 260 : 400, spec.option.xAxis[0].data ? 40 : 0];
  const height = Math.round(Math.max(slots.length > 1 ? (isPrinting() ? 100 : 120) : 260, Math.min(tallest, (width / count) * 0.62))) + labels;
  body.style.setProperty("--across", count);
  for (const row of body.children) row.classList.toggle("level-row", fits);
  for (const slot of slots) slot.plot.style.height = `${(slot.height = height)}px`;
}

function drawInView(grid) {
  const theme = readTheme();
  for (const slot of grid.slots.filter(({ plot }) => isPrinting() || nearView(plot))) drawPanel(grid, slot, theme);
}

function scrollToChosen(grid) {
  const frame = grid.slots.find((slot) => slot.panel === grid.state.chosen)?.frame;
  if (frame) frame.scrollIntoView({ block: "center" });
  else grid.body.parentNode.scrollIntoView();
  frame?.focus({ preventScroll: true });
  drawInView(grid);
}

function goToPanel(grid, panel) {
  Object.assign(grid.state, { at: panel.at, chosen: panel });
  changeGrid(grid);
  scrollToChosen(grid);
}

const grids = [...document.querySelectorAll(".sweep")].map(prepareGrid);

function refreshGrids() {
  grids.forEach(sizeGrid);
  grids.forEach(drawInView);
}

followAddress();
addEventListener("popstate", followAddress);
addEventListener("gridlink", ({ detail }) => followLink(detail));
document.querySelectorAll("a[data-selection]").forEach(offerLink);
for (const type of ["resize", "beforeprint", "afterprint"]) addEventListener(type, refreshGrids);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", refreshGrids);
