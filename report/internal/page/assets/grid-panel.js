// One small chart of a grid.

const cross = "path://M0 2L2 0L5 3L8 0L10 2L7 5L10 8L8 10L5 7L2 10L0 8L3 5Z";
const titledFrom = 420;
const counted = (count, noun) => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;

function stepsOf({ spec }, curve) {
  return spec.positions[curve.x].map((x, i) => ({
    x, y: curve.y[i], pct: curve.pct?.[i] ?? null, runs: curve.runs?.[i] ?? [], missing: curve.missing?.[i] ?? 0,
  }));
}

// Places a panel's values on the axes as they are set now, and counts those that have no place.
function placePanel(grid, panel) {
  const { relative, logX, logY, off } = grid.state;
  const placed = { xScale: makeScale(logX), yScale: makeScale(logY, relative), offAxis: 0, unpaired: 0, missing: 0 };
  placed.curves = panel.curves.filter((curve) => !off.has(curve.variant)).map((curve) => {
    const variant = grid.spec.variants[curve.variant];
    const [steps, line, runs, gaps] = [stepsOf(grid, curve), [], [], []];
    for (const step of steps) {
      const x = (step.place = placed.xScale.place(step.x));
      const put = (value) => {
        const y = x === null ? null : placed.yScale.place(value);
        if (y === null) placed.offAxis++;
        return y;
      };
      const value = !relative || step.y === null ? step.y : variant.base ? 0 : step.pct;
      if (value === null && step.y !== null) placed.unpaired++;
      placed.missing += step.missing;
      const y = value === null ? null : put(value);
      const raw = relative ? [] : step.runs.map(put).filter((run) => run !== null);
      if (x === null) continue;
      line.push([x, y]);
      for (const run of raw) runs.push([x, run]);
      if (step.missing) gaps.push(x);
    }
    return { variant, change: curve.change, steps, line, runs, gaps };
  });
  placed.xs = [...new Set(placed.curves.flatMap(({ line }) => line.map(([x]) => x)))].sort((a, b) => a - b);
  placed.ys = placed.curves.flatMap(({ line, runs }) => [...line, ...runs].map(([, y]) => y)).filter((y) => y !== null);
  return placed;
}

function panelRemarks(placed) {
  return [
    !placed.ys.length && "No values to draw",
    placed.missing && `Crosses at the top: ${counted(placed.missing, "run")} gave no value`,
    placed.offAxis && `Not drawn: ${counted(placed.offAxis, "value")} that a log axis cannot show`,
    placed.unpaired && `Not drawn: ${counted(placed.unpaired, "point")} with no change to show`,
  ].filter(Boolean);
}

function panelFoot(placed) {
  const unchanged = placed.curves.filter(({ variant, change }) => variant.name && !change);
  const key = unchanged.map(({ variant }) => make("p", { className: "panel-base" }, markerOf(variant, variant.base ? " (baseline)" : "")));
  const changes = placed.curves.filter(({ change }) => change).map(({ variant, change }) => {
    const className = ["good", "bad"].includes(change.tone) ? `tinted ${change.tone}` : "";
    return make("p", { className: "panel-change", title: change.detail ?? "" }, markerOf(variant), make("span", { className }, change.text));
  });
  return make("div", { className: "panel-foot" }, ...key, ...changes, ...panelRemarks(placed).map((text) => make("p", { className: "panel-remark" }, text)));
}

function stepRows(variant, step) {
  const pct = step.pct === null || variant.base ? "" : ` (${percent(Number(step.pct.toPrecision(3)))})`;
  const runs = step.runs.length > 8 ? `${step.runs.length} runs` : step.runs.length && `Runs: ${step.runs.map(exact).join("; ")}`;
  return [
    { look: variant, name: variant.name, value: step.y === null ? "no value" : exact(step.y) + pct },
    [runs, step.missing && `${counted(step.missing, "run")} gave no value`].filter(Boolean).join("\n"),
  ];
}

function panelTip({ spec: { option } }, placed, [point]) {
  const found = placed.curves.flatMap(({ variant, steps }) => steps.filter((step) => step.place === point?.value[0]).map((step) => [variant, step]));
  if (!found.length) return "";
  const [{ name, data }, { x }] = [option.xAxis[0], found[0][1]];
  return tip([name, data?.[x] ?? exact(x)].filter(Boolean).join(": "), option.yAxis[0].name, ...found.flatMap(([variant, step]) => stepRows(variant, step)));
}

// Runs without a value are crosses along the top edge, where no value could be.
function panelSeries({ option, theme, width }, placed) {
  const [line, runs, missing] = option.series;
  const size = Math.max(3.5, Math.min(8, width / placed.xs.length / 2, width / 45));
  return placed.curves.flatMap((curve, i) => {
    const [color, symbol] = [theme.colour(curve.variant), symbols[curve.variant.shape]];
    const shared = { name: curve.variant.name, emphasis: { disabled: true }, progressive: 0, clip: false };
    const aside = (i - (placed.curves.length - 1) / 2) * 4;
    return [
      { ...line, ...shared, data: curve.line, symbol, symbolSize: size, showAllSymbol: true, itemStyle: { color }, lineStyle: { width: width < titledFrom ? 1.25 : 2 } },
      { ...runs, ...shared, data: curve.runs, symbol, symbolSize: Math.max(3, size - 2), itemStyle: { color, opacity: 0.4 } },
      { ...missing, ...shared, data: curve.gaps.map((x) => [x, option.yAxis[0].max]), symbol: cross, symbolSize: 8, symbolOffset: [aside, -5], itemStyle: { color, opacity: 1 } },
    ].filter((series) => series.data.length);
  });
}

// The measured positions make the best ticks, if they are few and far enough apart.
function measuredTicks(xs, { theme, width }, scale) {
  const apart = (theme.widest(xs.slice(0, 17).map(scale.word)) + 6) * (xs.at(-1) - xs[0]) / (width - 70);
  return xs.length && xs.length <= 16 && xs.every((x, i) => !i || x - xs[i - 1] >= apart) ? xs : undefined;
}

function fitPanelAxes(grid, view, placed) {
  const { option, theme, width, height } = view;
  const [[x], [y], { relative, logX, logY, sharedY }] = [option.xAxis, option.yAxis, grid.state];
  if (relative) y.name = `Change against ${shorten(theme, grid.base.name, 120)}`;
  if (width < titledFrom) x.name = y.name = "";
  for (const axis of [x, y]) Object.assign(axis.axisLabel, { fontSize: width < titledFrom ? 10 : fontSize, margin: 7 });
  x.splitLine.show = false;
  x.axisLine.show = x.axisTick.show = true;
  x.axisTick.length = 3;

  const zero = (axis, log) => (axis.scale || log ? [] : [0]);
  const ys = [...(sharedY ? grid.reach.ys : placed.ys), ...(relative ? [0] : zero(y, logY))];
  fitAxis(y, placed.yScale, ys, Math.max(4, Math.round(height / 45)));
  y.axisLabel.show = y.splitLine.show = placed.ys.length > 0;
  if (x.type === "category") return fitCategories(x, theme, width);
  const { xs } = grid.reach;
  fitAxis(x, placed.xScale, [...xs, ...zero(x, logX)], Math.max(2, Math.floor(Math.min(width / 60, 8))), measuredTicks(xs, view, placed.xScale));
}

function panelOption(grid, placed, theme, width, height) {
  const option = structuredClone(grid.spec.option);
  const view = { option, theme, width, height };
  styleFrame(view);
  fitPanelAxes(grid, view, placed);
  option.series = panelSeries(view, placed);
  Object.assign(option.grid, { left: 36, right: 8, bottom: 20 });
  return option;
}

// Draws a panel unless it is up to date.
function drawPanel(grid, slot, theme) {
  const { plot, placed, height } = slot;
  const width = plot.clientWidth;
  const state = [width, height, theme.paper].join();
  if (!width || slot.drawnFor === state) return;
  slot.drawnFor = state;

  const option = panelOption(grid, placed, theme, width, height);
  Object.assign(option.tooltip, {
    trigger: "axis", confine: width >= 300, axisPointer: { lineStyle: { color: theme.edge } },
    formatter: (points) => panelTip(grid, placed, points),
  });
  if (!option.tooltip.confine) option.tooltip.position = (point, _, __, ___, { contentSize }) => belowPlot(slot, point, contentSize);

  if (slot.instance) slot.instance.resize({ width, height });
  else slot.instance = echarts.init(plot, null, { renderer: "svg", width, height });
  slot.instance.setOption(option, { notMerge: true });
  plot.querySelector("svg").setAttribute("viewBox", `0 0 ${width} ${height}`);
}

// A tooltip would cover a small chart, so it goes below or above it, within the window.
function belowPlot({ plot, height }, [x], [tipWidth, tipHeight]) {
  const { left, bottom } = plot.getBoundingClientRect();
  const rightmost = document.documentElement.clientWidth - tipWidth - 4;
  return [Math.max(4, Math.min(left + x - tipWidth / 2, rightmost)) - left, bottom + tipHeight > innerHeight ? -tipHeight : height];
}
