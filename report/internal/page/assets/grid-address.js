// Keeps what the grids show in the page's address, so that a link and Back lead to it:
//   #sweep-1?at.scan=index&at.cache=cold&rows=disk&logy=1&hide=master
// Only what differs from the start is written, and one that names every factor marks that chart.
// Several grids are joined by ";", and the first is the one to scroll to.

const switchNames = { logX: "logx", logY: "logy", sharedY: "samey", relative: "relative" };
const sideNames = { rows: "rows", columns: "cols" };

function startState(spec) {
  const start = spec.panels[spec.start];
  return {
    rows: spec.rows, columns: spec.columns, at: start.at, chosen: spec.marked ? start : null, off: new Set(), astray: false,
    logX: spec.option.xAxis[0].type === "log", logY: spec.option.yAxis[0].type === "log", sharedY: false, relative: false,
  };
}

function selectionOf({ spec }, state) {
  const [start, query] = [startState(spec), new URLSearchParams()];
  spec.factors.forEach(({ name, values }, f) => {
    if (state.chosen || (f !== state.rows && f !== state.columns)) query.set(`at.${name}`, values[state.at[f]]);
  });
  for (const [side, name] of Object.entries(sideNames)) if (state[side] !== start[side]) query.set(name, spec.factors[state[side]]?.name ?? "");
  for (const [own, name] of Object.entries(switchNames)) if (state[own] !== start[own]) query.set(name, Number(state[own]));
  for (const i of state.off) query.append("hide", spec.variants[i].name);
  return query.toString();
}

// Finds the panel with most of the values that a query names, and of those the one most like the start.
function readCase(spec, query) {
  const named = spec.factors.flatMap(({ name, values }, f) => (query.has(`at.${name}`) ? [[f, values.indexOf(query.get(`at.${name}`))]] : []));
  const hits = ({ at }) => named.filter(([f, value]) => at[f] === value).length;
  const merit = (panel) => hits(panel) + panel.at.filter((value, f) => value === spec.panels[spec.start].at[f]).length / (spec.factors.length + 1);
  const panel = spec.panels.reduce((best, other) => (merit(other) > merit(best) ? other : best));
  const astray = hits(panel) < [...query.keys()].filter((key) => key.startsWith("at.")).length;
  return { at: panel.at, astray, chosen: !astray && named.length === spec.factors.length ? panel : null };
}

// An address may be typed by hand or come from another report, so what this grid lacks is passed over.
function readSelection(grid, selection) {
  const { spec } = grid;
  const [state, query] = [startState(spec), new URLSearchParams(selection)];
  if (selection === undefined) return state;
  for (const [side, name] of Object.entries(sideNames)) {
    const f = spec.factors.findIndex((factor) => factor.name === query.get(name));
    if (f >= 0 || query.get(name) === "") state[side] = f;
  }
  if (state.rows === state.columns) state[query.has("cols") ? "rows" : "columns"] = -1;
  for (const [own, name] of Object.entries(switchNames)) if (query.has(name) && offeredSwitches(grid)[own]) state[own] = query.get(name) === "1";
  state.off = new Set(spec.variants.flatMap(({ name }, i) => (query.getAll("hide").includes(name) ? [i] : [])));
  return { ...state, ...readCase(spec, query) };
}

function addressOf(first) {
  const moved = grids.filter((grid) => grid !== first && selectionOf(grid, grid.state) !== selectionOf(grid, startState(grid.spec)));
  return [...(first ? [first] : []), ...moved].map((grid) => `${grid.figure.id}?${selectionOf(grid, grid.state)}`).join(";");
}

// Returns the grids that an address names, in its order, each with its selection.
function readAddress(address) {
  return new Map(address.split(";").flatMap((part) => {
    const [, id, selection] = part.match(/^([^?]*)\?(.*)$/) ?? [];
    return grids.filter(({ figure }) => figure.id === id).map((grid) => [grid, selection]);
  }));
}

function showAddress(address) {
  const named = readAddress(address);
  for (const grid of grids) {
    const state = readSelection(grid, named.get(grid));
    const same = grid.slots.length && selectionOf(grid, state) === selectionOf(grid, grid.state) && state.astray === grid.state.astray;
    if (same) continue;
    Object.assign(grid.state, state);
    showGrid(grid);
  }
}

// Each entry of the history has the selections, since its address may be that of a note or a section.
function remember(how, fragment) {
  try {
    history[how]({ grids: addressOf() }, "", fragment);
  } catch {
    // A sandboxed frame has no history of its own; the grids work without.
  }
}

// The entry comes before the change, so that Back returns to the place that the reader left.
function changeGrid(grid) {
  grid.state.astray = false;
  const fragment = `#${addressOf(grid)}`;
  remember(fragment === location.hash ? "replaceState" : "pushState", fragment);
  showGrid(grid);
}

// At an entry that the reader has been to, the browser restores the scrolling.
function followAddress() {
  const [address, known] = [location.hash.slice(1), history.state?.grids];
  const [first] = readAddress(address).keys();
  showAddress(first ? address : known ?? addressOf());
  if (known !== undefined) return;
  if (first) scrollToChosen(first);
  remember("replaceState");
}

// Goes to the chart that a link names, and reports whether there is one. The axes stay as the reader has set them.
function followLink(address) {
  const [[grid, selection] = []] = readAddress(address);
  const chosen = grid && readCase(grid.spec, new URLSearchParams(selection)).chosen;
  if (chosen) goToPanel(grid, chosen);
  return Boolean(chosen);
}

// Without scripts a link leads to its grid. With them it has its whole address, for copying and for a new tab.
function offerLink(link) {
  link.href = `${link.hash}?${link.dataset.selection}`;
  link.addEventListener("click", (event) => {
    const plain = !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);
    if (plain && followLink(link.hash.slice(1))) event.preventDefault();
  });
}
