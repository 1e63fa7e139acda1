// The charts with two full axes: lines, histograms and heat maps.

const tipRows = 14;
const plotHeight = (view) => (view.printing && view.width < 440 ? 220 : 290) + measureLegend(view).height;

// Marks every point of a short curve, a few of a long one, and any that no line reaches.
function thinMarkers(points, curve) {
  const step = points.length <= 24 ? 1 : Math.ceil(points.length / 5);
  const drawn = (i) => (points[i]?.value[1] ?? null) !== null;
  points.forEach((point, i) => {
    if ((i + curve * 3) % step !== 0 && (drawn(i - 1) || drawn(i + 1))) point.symbol = "none";
  });
}

// Draws each point level across its interval. The ends lie a hair inside it, so
// that the point nearest to the mouse is always one of the interval under it.
function asIntervals(points, from) {
  const hair = points.at(-1).value[0] * 1e-9;
  return points.flatMap(({ value: [to, y], symbol }, i) => {
    const interval = [points[i - 1]?.value[0] ?? from, to];
    return [{ value: [interval[0] + hair, y], interval, symbol: "none" }, { value: [to - hair, y], interval, symbol }];
  });
}

function linesTip({ option, looks }, points) {
  const shown = points.filter((point) => point.value[1] !== null);
  if (!shown.length) return "";
  const rows = shown.slice(0, tipRows).map(({ seriesIndex, value }) => ({
    look: looks[seriesIndex],
    name: looks[seriesIndex].detail || option.series[seriesIndex].name || "",
    value: rounded(value[1]),
  }));
  const [{ data, value: [x] }] = shown;
  const place = data.interval?.map((end) => rounded(end)).join(" to ") ?? option.xAxis[0].data?.[x] ?? exact(x);
  const heading = [option.xAxis[0].name, place].filter(Boolean).join(": ");
  return tip(heading, ...rows, shown.length > tipRows && `and ${shown.length - tipRows} more`);
}

// Draws a history's levels as plain steps, and its events as labelled vertical lines.
function styleHistory({ option, theme }, series, { guide, events }) {
  // A few markers on a long history would pass for events.
  if (option.xAxis[0].data?.length > 24) series.symbol = "none";
  if (guide) Object.assign(series, { step: "end", symbol: "none", z: 3, itemStyle: { color: theme.ink } });
  if (!events) return;
  option.grid.top += 16;
  const data = events.map(({ x, label, tone }) => ({
    xAxis: x,
    lineStyle: { color: theme.tone(tone), type: "solid", width: 1.5 },
    label: { formatter: () => label, color: theme.tone(tone), fontSize, fontWeight: "bold" },
  }));
  series.markLine = { symbol: "none", silent: true, data };
}

const lines = {
  zooms: true,
  height: plotHeight,
  style(view) {
    const { option, theme, looks } = view;
    const crowded = looks.length > 4;
    option.series.forEach((series, i) => {
      Object.assign(series, { symbol: symbols[looks[i].shape], symbolSize: crowded ? 5 : 7, itemStyle: { color: theme.colour(looks[i]) } });
      Object.assign(series.lineStyle, { width: crowded ? 1.25 : 2, opacity: crowded ? 0.75 : 1 });
      thinMarkers(series.data, i);
      if ("from" in looks[i]) series.data = asIntervals(series.data, looks[i].from);
      styleHistory(view, series, looks[i]);
    });
    option.xAxis[0].splitLine.show = false;
    option.xAxis[0].axisLine.show = option.xAxis[0].axisTick.show = true;
    addLegend(view, 24);
    addZoom(view, "none");
    Object.assign(option.tooltip, { trigger: "axis", axisPointer: { lineStyle: { color: theme.edge } }, formatter: (points) => linesTip(view, points) });
  },
};

// Slants the labels of a category axis if they would not all fit level.
function slantLabels({ option, theme, width }) {
  const { data, axisLabel } = option.xAxis[0];
  const each = (width - 80) / data.length;
  if (theme.widest(data) + 8 <= each) return;
  Object.assign(axisLabel, { rotate: each < 24 ? 60 : 40, interval: Math.ceil(15 / each) - 1, hideOverlap: false, width: 110, overflow: "truncate" });
}

const histogram = {
  height: (view) => 290 + measureLegend(view).height,
  style(view) {
    const { option, theme, looks } = view;
    const [buckets, counts] = [option.xAxis[0], option.yAxis[0]];
    const most = option.series.flatMap((series) => series.data).reduce((max, bar) => Math.max(max, bar.value ?? 0), 10);
    Object.assign(counts, { startValue: counts.min, max: 10 ** Math.ceil(Math.log10(most)), splitNumber: 10 });
    counts.axisLabel.formatter = (value) => (value < 1 ? "" : compact(value));
    buckets.axisTick = { show: true, alignWithLabel: true };
    slantLabels(view);
    const marked = looks.length > 1 && (view.width - 80) / (buckets.data.length * looks.length) >= 8;
    option.series.forEach((series, i) => {
      const color = theme.colour(looks[i]);
      Object.assign(series, { itemStyle: { color }, barGap: "8%", barCategoryGap: "24%", barMaxWidth: 44 });
      series.label = { show: marked, position: "top", distance: 2, color, fontSize: 8, formatter: () => glyphs[looks[i].shape] };
    });
    addLegend(view, 10, (name) => symbols[looks[option.series.findIndex((series) => series.name === name)].shape]);
    const row = (bucket) => (series, i) => ({ look: looks[i], name: series.name ?? "", value: whole(series.data[bucket].value ?? 0) });
    Object.assign(option.tooltip, {
      trigger: "axis",
      axisPointer: { type: "shadow", shadowStyle: { color: theme.edge, opacity: 0.12 } },
      formatter: ([{ dataIndex }]) => tip(buckets.data[dataIndex], ...option.series.map(row(dataIndex))),
    });
  },
};

// ECharts' own heat map needs categories on both axes, and so cannot share a time axis.
function drawCell({ coordSys }, api) {
  const [[from, y], [to]] = [api.coord([api.value(0), api.value(1)]), api.coord([api.value(4), api.value(1)])];
  const height = api.size([0, 1])[1];
  const [left, right] = [Math.max(from, coordSys.x), Math.min(to, coordSys.x + coordSys.width)].map(Math.round);
  const [top, bottom] = [y - height / 2, y + height / 2].map(Math.round);
  if (right <= left) return null;
  return { type: "rect", shape: { x: left, y: top, width: right - left, height: bottom - top }, style: { fill: api.visual("color") } };
}

const heat = {
  zooms: true,
  height: ({ option, printing }) => 120 + Math.min(printing ? 300 : 420, Math.max(160, option.yAxis[0].data.length * 18)),
  style(view) {
    const { option, columns, theme, width } = view;
    const [[series], [time], [rows]] = [option.series, option.xAxis, option.yAxis];
    const most = series.data.reduce((max, cell) => Math.max(max, cell.value[3]), Math.max(10, view.most ?? 0));
    const edge = (column) => columns.start + column * columns.step;
    for (const cell of series.data) cell.value = [edge(cell.value[0]), ...cell.value.slice(1), edge(cell.value[0] + 1)];
    Object.assign(series, { type: "custom", progressive: 0, encode: { x: [0, 4], y: 1 }, renderItem: drawCell });
    Object.assign(rows.axisLabel, { width: Math.min(theme.widest(rows.data) + 4, width * 0.3), overflow: "truncate" });
    rows.axisLine.show = time.splitLine.show = false;
    time.axisLine.show = time.axisTick.show = true;
    option.grid.top = 34;
    option.visualMap = {
      dimension: 2, min: 0, max: Math.log10(most), inRange: { color: theme.heat },
      orient: "horizontal", top: 6, right: 8, padding: 2, itemWidth: 10, itemHeight: Math.min(160, width / 5), hoverLink: false,
      text: [`${whole(most)} ${series.name ?? ""} (log scale)`, "1"], textStyle: { color: theme.muted, fontSize },
    };
    addZoom(view, "none");
    option.tooltip.formatter = ({ value: [from, y, , count, to] }) =>
      tip(`${whole(count)} ${series.name ?? ""}`, { name: time.name ?? "", value: `${rounded(from)} to ${rounded(to)}` }, { name: rows.name ?? "", value: rows.data[y] });
  },
};
