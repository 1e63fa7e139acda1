// A grid's selectors, switches and legend.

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
    grid.state.chosen = null;
    changeGrid(grid);
  });
  grid.syncs.push(() => {
    control.hidden = read() === null;
    select.value = read();
  });
  return control;
}

// Some combinations were never measured, so the other selectors follow to the nearest that was.
function chooseValue({ spec, state }, factor, value) {
  const likeness = ({ at }) => at.reduce((sum, own, f) => sum + (own !== state.at[f] ? 0 : isFree(state, f) ? 0.1 : 1), 0);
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
    const read = () => (isFree(state, f) ? null : state.at[f]);
    return selector(grid, `factor-${f}`, name, choices, read, (value) => chooseValue(grid, f, value));
  });
  if (!values.length) return [];
  return [...(values.length > 1 || spec.rows >= 0 ? [side("rows", "columns", "Rows")] : []), side("columns", "rows", "Columns"), ...values];
}

// The label of each switch that a grid has.
function offeredSwitches({ spec, base }) {
  return {
    logX: spec.option.xAxis[0].type !== "category" && "Log x",
    logY: "Log y",
    sharedY: spec.panels.length > 1 && "Same y in all charts",
    relative: base && spec.panels.some(({ curves }) => curves.some(({ pct }) => pct)) && `Relative to ${base.name}`,
  };
}

function switches(grid) {
  const { state } = grid;
  return Object.entries(offeredSwitches(grid)).filter(([, label]) => label).map(([name, label]) => {
    const box = make("input", { type: "checkbox", name });
    grid.syncs.push(() => (box.checked = state[name]));
    box.addEventListener("change", () => {
      state[name] = box.checked;
      changeGrid(grid);
    });
    return make("label", {}, box, label);
  });
}

function legend(grid) {
  const { state } = grid;
  return [...grid.spec.variants.entries()].filter(([, { name }]) => name).sort(([, a], [, b]) => !a.base - !b.base).map(([i, variant]) => {
    const button = make("button", { type: "button", className: "quiet", ariaPressed: "true", title: "Show or hide" }, markerOf(variant, variant.base ? " (baseline)" : ""));
    button.addEventListener("click", () => {
      if (!state.off.delete(i)) state.off.add(i);
      changeGrid(grid);
    });
    grid.syncs.push(() => (button.ariaPressed = !state.off.has(i)));
    return button;
  });
}
