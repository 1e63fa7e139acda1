// The charts with a labelled row for each item: intervals, strips and bars.

const labelLine = 16;
const marginLabelFoot = 20;

// On a narrow chart a label stands above its row, which leaves the width to the data.
const stacksLabels = ({ width, option, theme }) =>
  width < 440 && (option.yAxis.length > 1 || theme.widest(option.yAxis[0].data) > width / 4);

// The most lines that a label of intervals takes. Other rows have one.
function labelLines(view) {
  const [labels, verdicts] = view.option.yAxis;
  if (!verdicts) return 1;
  const limit = intervalLabelRoom(view);
  return labels.data.reduce((most, label) => Math.max(most, Math.min(stacksLabels(view) ? 4 : 2, wrapLines(view.theme, label, limit).length)), 1);
}

const intervalLabelRoom = (view) => (stacksLabels(view) ? view.width - view.theme.widest(view.option.yAxis[1].data) - 44 : view.width * 0.4);

// A label of several lines rises above its row.
const labelRise = (view) => (labelLine / 2) * (labelLines(view) - 1);

function rowsHeight(view, rowHeight) {
  const lines = labelLines(view);
  return view.option.yAxis[0].data.length * (rowHeight + (stacksLabels(view) ? 6 + labelLine * lines : 8 * (lines - 1))) + 76;
}

// Wraps a label, and cuts what does not fit from the middle of its last line.
function fitLabel(theme, label, limit, most) {
  if (most === 1) return shorten(theme, label, limit);
  const lines = wrapLines(theme, label, limit);
  return [...lines.slice(0, most - 1), shorten(theme, lines.slice(most - 1).join(" "), limit)].filter(Boolean).join("\n");
}

// Labels the rows from one y axis, and returns the width that they take beside the plot.
function labelRows(view, axis, limit, lift) {
  const width = Math.min(view.theme.widest(axis.data.map(oneLine)) + 4, limit);
  const lines = labelLines(view);
  axis.axisLine.show = false;
  axis.z = 3;
  Object.assign(axis.axisLabel, { color: view.theme.ink, interval: 0, hideOverlap: false, margin: 12, lineHeight: labelLine });
  axis.axisLabel.formatter = (label) => fitLabel(view.theme, label, width, lines);
  if (!stacksLabels(view)) return width + 16;
  Object.assign(axis.axisLabel, { inside: true, margin: 0, verticalAlign: "bottom", padding: [0, 0, lift, 0], textBorderColor: view.theme.paper, textBorderWidth: 3 });
  return 4;
}

function line(x1, y1, x2, y2, stroke, lineWidth) {
  return { type: "line", shape: { x1, y1, x2, y2 }, style: { stroke, lineWidth } };
}

function drawInterval(theme, [row, change, low, high, tone], api) {
  const colour = theme.tone(tone);
  const children = [];
  if (low !== null) {
    const [[from, y], [to]] = [api.coord([low, row]), api.coord([high, row])];
    children.push(line(from, y, to, y, colour, 2), line(from, y - 4, from, y + 4, colour, 2), line(to, y - 4, to, y + 4, colour, 2));
  }
  if (change !== null) {
    const [cx, cy] = api.coord([change, row]);
    children.push({ type: "circle", shape: { cx, cy, r: 4 }, style: { stroke: colour, lineWidth: 2, fill: low === null ? theme.paper : colour } });
  }
  return { type: "group", children };
}

function drawMargin(theme, [, low, high], { y, height }, api) {
  const x = (value) => api.coord([value ?? 0, 0])[0];
  const children = [
    { type: "rect", shape: { x: x(low), y, width: x(high) - x(low), height }, style: { fill: theme.edge, opacity: 0.22 } },
    line(x(0), y, x(0), y + height, theme.muted, 1),
  ];
  if (low || high) {
    const text = `${fourDigits(high)}% margin`;
    const half = theme.widest([text]) / 2 + 2;
    const centre = Math.max(half, Math.min(x(0), api.getWidth() - half));
    children.push({ type: "text", style: { text, x: centre, y: marginLabelFoot, align: "center", verticalAlign: "bottom", fill: theme.muted, fontSize, fontFamily: theme.font } });
  }
  return { type: "group", children };
}

// Nothing falls by more than 100%, but a long axis would start at a round number below that.
function keepAboveTotalLoss(axis, changes) {
  const [low, high] = [Math.min(...changes), Math.max(...changes)];
  if (high <= 100 && low >= -90) return;
  axis.min = Math.max(-100, low - (high - low) / 50);
  axis.axisLabel.showMinLabel = false;
}

const intervals = {
  start({ instance, spec }) {
    instance.on("click", ({ componentType, dataIndex }) => {
      const link = componentType !== "xAxis" && spec.links[dataIndex];
      if (link) dispatchEvent(new CustomEvent("gridlink", { detail: link }));
    });
  },
  height: (view) => rowsHeight(view, 30) + 8,
  style(view) {
    const { option, theme, width } = view;
    const [changes, margin] = option.series;
    const [labels, verdicts] = option.yAxis;
    const value = (row) => changes.data[row].value;
    option.grid.top = 26 + (stacksLabels(view) ? labelRise(view) : 0);
    option.grid.right = labelRows(view, verdicts, width * 0.3, 9);
    option.grid.left = labelRows(view, labels, intervalLabelRoom(view), 9);
    verdicts.axisLabel.color = (_, row) => theme.tone(value(row)[4]);
    verdicts.axisPointer = { show: false };
    const linked = Boolean(view.links?.some(Boolean));
    labels.triggerEvent = linked;
    changes.cursor = linked ? "pointer" : "default";
    if (linked && !view.printing) labels.axisLabel.color = theme.tone("link");
    option.xAxis[0].splitNumber = Math.max(2, Math.round((width - option.grid.left - option.grid.right) / 120));
    option.xAxis[0].axisLabel.formatter = percent;
    option.xAxis[0].boundaryGap = ["2%", "2%"];
    keepAboveTotalLoss(option.xAxis[0], [...changes.data.flatMap(({ value }) => value.slice(1, 4)), ...margin.data[0].value]);
    Object.assign(changes, { z: 4, renderItem: ({ dataIndex }, api) => drawInterval(theme, value(dataIndex), api) });
    Object.assign(margin, { z: 1, silent: true, renderItem: ({ coordSys }, api) => drawMargin(theme, margin.data[0].value, coordSys, api) });
    Object.assign(option.tooltip, {
      trigger: "axis",
      axisPointer: { axis: "y", type: "shadow", shadowStyle: { color: theme.edge, opacity: 0.12 } },
      formatter(points) {
        const row = points.find((point) => point.seriesIndex === 0)?.dataIndex;
        return row === undefined ? "" : tip(labels.data[row], changes.data[row].name || verdicts.data[row]);
      },
    });
  },
};

// Leaves room around the runs, but none below zero if none of them is.
function padRuns(axis, values) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  axis.boundaryGap = ["4%", "4%"];
  if (low >= 0 && low < (high - low) * 0.04) axis.min = 0;
}

const strips = {
  height: (view) => rowsHeight(view, 42),
  style(view) {
    const { option, theme, looks, width } = view;
    const labels = option.yAxis[0];
    const centres = option.series.at(-1);
    option.grid.top = stacksLabels(view) ? 10 : 4;
    option.grid.left = labelRows(view, labels, stacksLabels(view) ? width - 60 : width * 0.33, 16);
    if (option.xAxis[0].scale) padRuns(option.xAxis[0], option.series.flatMap(({ data }) => data ?? []).map(({ value }) => value[0]));
    looks.forEach((look, row) => {
      const series = option.series[row];
      const colour = theme.colour(look);
      const count = series.data.length;
      Object.assign(series, { z: 4, symbol: symbols[look.shape], symbolSize: count > 40 ? 5 : 9, itemStyle: { color: colour, opacity: 0.85 } });
      series.data.forEach((run, i) => {
        // Runs go down in their order, which parts equal ones and shows drift.
        run.symbolOffset = [0, count > 1 ? (i / (count - 1) - 0.5) * 20 : 0];
        if (run.value[2]) run.itemStyle = { color: theme.paper, borderColor: colour, borderWidth: 1.5 };
      });
    });
    centres.renderItem = ({ dataIndex }, api) => {
      const [x, y] = api.coord(centres.data[dataIndex].value);
      return line(x, y - 15, x, y + 15, theme.ink, 2);
    };
    option.tooltip.formatter = ({ data }) =>
      tip(labels.data[data.value[1]], data.name || { name: option.xAxis[0].name ?? "", value: rounded(data.value[0]) });
  },
};

const bars = {
  height: (view) => rowsHeight(view, 34) + measureLegend(view).height,
  style(view) {
    const { option, theme, looks, width } = view;
    const labels = option.yAxis[0];
    option.grid.left = labelRows(view, labels, stacksLabels(view) ? width - 60 : width * 0.33, 14);
    option.series.forEach((series, i) => Object.assign(series, { stack: "whole", barWidth: 22, itemStyle: { color: theme.colour(looks[i]) } }));
    addLegend(view, 10, () => "rect");
    const part = (row) => (series, i) => ({ look: looks[i], name: series.name ?? "", value: rounded(series.data[row].value ?? 0) });
    Object.assign(option.tooltip, {
      trigger: "axis",
      axisPointer: { type: "shadow", shadowStyle: { color: theme.edge, opacity: 0.12 } },
      formatter: ([{ dataIndex }]) => tip(labels.data[dataIndex], { head: option.xAxis[0].name }, ...option.series.map(part(dataIndex))),
    });
  },
};
