// Fits a zoomed chart's y axes to what is in view. ECharts would do that only by dropping
// the points outside, and with them the lines that lead in.

// The values of the points in a window, and of those that a line from there leads to.
function valuesIn(data, [from, to]) {
  const points = data.map((point) => point.value ?? point);
  const crosses = (a, b) => a && b && a[1] !== null && b[1] !== null && a[0] < to && b[0] > from;
  return points
    .filter((point, i) => (point[0] >= from && point[0] <= to) || crosses(points[i - 1], point) || crosses(point, points[i + 1]))
    .map(([, y]) => y)
    .filter((y) => y !== null);
}

// Round ends for an axis. One that starts at zero still does.
function roundRange(axis, values) {
  let [low, high] = values.reduce(([least, most], y) => [Math.min(least, y), Math.max(most, y)], [Infinity, -Infinity]);
  if (axis.type === "log") return { min: 10 ** Math.floor(Math.log10(low)), max: 10 ** (Math.floor(Math.log10(high)) + 1) };
  if (!axis.scale) [low, high] = [Math.min(0, low), Math.max(0, high)];
  const rough = (high - low || Math.abs(high) / 10 || 1) / ((axis.splitNumber ?? 5) + 1);
  const power = 10 ** Math.floor(Math.log10(rough));
  const interval = power * [1, 2, 5, 10].find((times) => times * power >= rough);
  const [first, last] = [Math.floor(low / interval), Math.ceil(high / interval)];
  const [min, max] = [first, Math.max(last, first + 1)].map((steps) => Number((steps * interval).toPrecision(12)));
  return { min, max, interval };
}

// Returns the range of each y axis. One with a fixed top, as a share has, keeps it.
function fitToWindow({ window, selected }, { yAxis, series }) {
  return yAxis.map((axis, i) => {
    const own = { min: axis.min ?? null, max: axis.max ?? null, interval: null };
    if (!window || axis.type === "category" || (axis.max && axis.type !== "log")) return own;
    const curves = series.filter(({ type, name, yAxisIndex = 0 }) => type === "line" && yAxisIndex === i && selected?.[name] !== false);
    const values = curves.flatMap(({ data }) => valuesIn(data ?? [], window));
    return values.length ? { ...own, ...roundRange(axis, values) } : own;
  });
}

function rescale(chart) {
  if (chart.kind !== heat) chart.instance.setOption({ yAxis: fitToWindow(chart, chart.option) });
}
