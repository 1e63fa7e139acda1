// The stack: tracks and lanes of events above each other, on one time axis.

const laneHeight = 32;
const legendRow = 18;
const stackMargin = { left: 50, right: 12, labels: 20, bottom: 44, slider: 24 };

const shortNumber = (value) => (Math.abs(value) >= 100000 ? compact(value) : exact(value));
const legendLimit = (width) => Math.min(200, width - 50);

// A legend stands beside its track's title, or else takes rows below it.
function placeLegend({ theme, width }, { title, curves }) {
  const items = curves.filter(({ name }) => name).map(({ name }) => Math.min(theme.widest([oneLine(name)]), legendLimit(width)) + 34);
  const left = theme.widest([title]) * 1.2 + 16;
  if (items.reduce((sum, item) => sum + item, left) <= width) return { left, rows: 0 };
  let [rows, used] = [0, Infinity];
  for (const item of items) {
    if (used + item > width) [rows, used] = [rows + 1, 0];
    used += item;
  }
  return { left: 0, rows };
}

// Gives each track and lane its place. On paper they shrink to fit one sheet.
function layOutStack(view) {
  const { tracks, lanes } = view.stack;
  const usual = view.printing && tracks.length > 6 ? 40 : tracks.length > 3 ? 64 : 110;
  let y = 0;
  const rows = tracks.map((track, i) => {
    const legend = placeLegend(view, track);
    const row = { track, legend, head: y, top: y + 26 + legend.rows * legendRow, height: i === 0 || track.piled ? usual * 1.3 : usual };
    // The foot of a tall stack is out of sight, so the first track has the times too.
    row.timed = i === 0 && tracks.length > 3;
    y = row.top + row.height + 10 + (row.timed ? stackMargin.labels : 0);
    return row;
  });
  for (const lane of lanes) {
    rows.push({ lane, head: y, top: y, height: laneHeight });
    y += laneHeight;
  }
  const last = rows.at(-1);
  last.timed = true;
  return { rows, height: last.top + last.height + stackMargin.bottom + (view.printing ? 0 : stackMargin.slider) };
}

// Each value is level across its interval, so that a stop lies flat on the axis.
const stepPoints = (edges, values) => values.flatMap((y, i) => [[edges[i], y], [edges[i + 1], y]]);

function trackSeries(theme, { piled, curves }) {
  const sums = [];
  return curves.map(({ look, dash, edges, y }, i) => {
    const color = theme.colour(look);
    const series = { type: "line", symbol: "none", itemStyle: { color }, lineStyle: { color, type: dash, width: piled ? 0 : 1.5 }, z: 3 };
    if (!piled) return { ...series, data: stepPoints(edges, y) };
    // Each area reaches down to the axis, and the lower ones lie in front.
    const tops = y.map((value, at) => (value === null ? null : (sums[at] = (sums[at] ?? 0) + value)));
    return { ...series, data: stepPoints(edges, tops), areaStyle: { color, opacity: 1 }, z: 3 + curves.length - i };
  });
}

// Draws spans as boxes that are cut at the ends of the axis, and never too thin to see.
function spanSeries(spans, z, box) {
  const renderItem = ({ coordSys, dataIndex }, api) => {
    const [from, to] = [spans[dataIndex].from, spans[dataIndex].to].map((x) => api.coord([x, 1])[0]);
    const [left, right] = [Math.max(from, coordSys.x), Math.min(to, coordSys.x + coordSys.width)];
    if (right < left) return null;
    const { y, height, style } = box(coordSys);
    return { type: "rect", shape: { x: left - Math.max(0, 2 - (right - left)) / 2, y, width: Math.max(2, right - left), height }, style };
  };
  return { type: "custom", z, progressive: 0, encode: { x: 0, y: [] }, data: spans.map(({ from }) => [from]), renderItem };
}

function trackAxis({ theme }, { log, end, curves }) {
  const axis = { type: log ? "log" : "value", splitNumber: 2, max: end };
  styleAxis(axis, theme, 0);
  axis.axisLabel.formatter = shortNumber;
  if (!log) return { ...axis, min: 0 };
  const values = curves.flatMap(({ y }) => y).filter((y) => y !== null);
  const [low, high] = values.length ? [Math.floor(Math.log10(Math.min(...values))), Math.floor(Math.log10(Math.max(...values))) + 1] : [0, 1];
  return { ...axis, min: 10 ** low, max: 10 ** high, splitNumber: 4 };
}

function addTrack(view, { track, legend, head }, index) {
  const { option, theme, width } = view;
  // Names recur among the tracks, and may be anyone's text, so ECharts gets numbers.
  const series = trackSeries(theme, track).map((one, i) => ({ ...one, name: `${index}.${i}` }));
  option.yAxis.push(trackAxis(view, track));
  option.title.push({ text: track.title, left: 0, top: head + 3, padding: 0, textStyle: { color: theme.ink, fontSize, fontWeight: 600 } });
  option.legend.push({
    left: legend.left, top: head + 3 + (legend.rows ? legendRow : 0), padding: 0, selectedMode: false, itemWidth: 14, itemHeight: 9, itemGap: legend.rows ? 6 : 12,
    data: series.filter((_, i) => track.curves[i].name).map(({ name }) => (track.piled ? { name, icon: "rect" } : { name, itemStyle: { opacity: 0 } })),
    formatter: (name) => shorten(theme, track.curves[name.split(".")[1]].name, legendLimit(width)),
    textStyle: { color: theme.muted, fontSize },
  });
  return series;
}

// A lane's name stands above its events, since a phone has no room beside them.
function addLane({ option, theme }, { lane, top }) {
  option.yAxis.push({ type: "value", show: false, min: 0, max: 1 });
  option.title.push({ text: lane.name, left: stackMargin.left + 3, top: top + 5, padding: 0, z: 30, textStyle: { color: theme.muted, fontSize: fontSize - 1, fontWeight: 400 } });
  const box = ({ y, height }) => ({ y: y + height - 14, height: 10, style: { fill: theme.tone("level"), opacity: 0.75 } });
  return [spanSeries(lane.spans, 3, box)];
}

const stack = {
  zooms: true,
  start: (chart) => offerCursor(chart),
  height: (view) => layOutStack(view).height,
  style(view) {
    const { option, theme, stack: { stalls, startMs } } = view;
    const { rows } = layOutStack(view);
    const [time] = option.xAxis;
    addZoom(view, "none");
    for (const zoom of option.dataZoom) zoom.xAxisIndex = rows.map((_, i) => i);
    Object.assign(option.dataZoom[1], { left: stackMargin.left, right: stackMargin.right });
    Object.assign(option, { grid: [], xAxis: [], yAxis: [], series: [], title: [], legend: [], tooltip: { show: false } });
    const name = startMs === null ? time.name : `${time.name} from ${clockTime(startMs, 1, true)} UTC`;
    const shade = ({ y, height }) => ({ y, height, style: { fill: `${theme.tone("bad")}26`, stroke: `${theme.ink}55`, lineWidth: 0.75 } });
    rows.forEach((row, i) => {
      option.grid.push({ left: stackMargin.left, right: stackMargin.right, top: row.top, height: row.height, outerBoundsMode: "none" });
      option.xAxis.push({
        ...time, gridIndex: i, min: 0, name: row === rows.at(-1) ? name : "", nameGap: 26, nameMoveOverlap: false,
        axisLine: { show: true, onZero: false, lineStyle: { color: theme.edge } },
        axisTick: { show: row.timed }, axisLabel: { ...time.axisLabel, show: row.timed, margin: 9, formatter: rounded },
      });
      const series = row.track ? addTrack(view, row, i) : addLane(view, row);
      option.yAxis[i].gridIndex = i;
      for (const one of [...series, spanSeries(stalls, 20, shade)]) option.series.push({ ...one, xAxisIndex: i, yAxisIndex: i, silent: true });
    });
  },
};
