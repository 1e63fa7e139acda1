// Saving and zooming a chart.

function addButton(chart, className, textContent, action) {
  const button = Object.assign(document.createElement("button"), { type: "button", className: `quiet ${className}`, textContent });
  button.ariaLabel = `${textContent}: ${chart.title}`;
  button.addEventListener("click", action);
  chart.figure.querySelector("figcaption").append(button);
  return button;
}

// Saves the chart as the reader has zoomed it, without its controls, and never as narrow as a phone.
function saveImage(chart) {
  const theme = readTheme();
  const all = [...charts.values()];
  const pictures = all.map(({ figure, title }) => {
    const context = contextOf(figure);
    return { ...context, name: [context.heading, title].filter(Boolean).join(": ") };
  });
  const index = all.indexOf(chart);
  const view = styled(chart, theme, Math.max(720, chart.plot.clientWidth), true);
  if (chart.window) fitToWindow(chart, view.option).forEach((range, i) => Object.assign(view.option.yAxis[i], range));
  const heading = [{ text: pictures[index].name, bold: true }, { text: reportLine(pictures[index]), colour: theme.muted }];
  return savePicture(theme, fileNames(pictures)[index], heading, [[{ svg: drawApart(view.option, view.width, view.height) }]], view.width);
}

// Returns the part of the axis, in percent, that a key asks for.
function zoomByKey(key, { start, end }) {
  const span = end - start;
  const [scale, shift] = { "+": [0.5, 0], "=": [0.5, 0], "-": [2, 0], ArrowLeft: [1, -0.25], ArrowRight: [1, 0.25], 0: [Infinity, 0] }[key] ?? [];
  if (!scale) return null;
  const size = Math.max(0.1, Math.min(100, span * scale || 100));
  const from = Math.max(0, Math.min(100 - size, start + (span - size) / 2 + span * shift));
  return { start: from, end: from + size };
}

// Shows a stretch of the axis with twice its length on either side, to set it against.
function zoomToStretch(chart, from, to) {
  const share = (x) => Math.max(0, Math.min(100, (100 * x) / chart.spec.option.xAxis[0].max));
  draw(chart, readTheme());
  chart.instance.dispatchAction({ type: "dataZoom", start: share(from - 2 * (to - from)), end: share(to + 2 * (to - from)) });
}

// Returns a function to call whenever the zoom has changed.
function offerZoom(chart) {
  const zoomTo = (range) => chart.instance?.dispatchAction({ type: "dataZoom", ...range });
  const reset = addButton(chart, "reset", "Reset zoom", () => {
    zoomTo({ start: 0, end: 100 });
    chart.plot.focus();
  });
  reset.hidden = true;
  chart.figure.querySelector("figcaption").title = "Zoom with the slider, with Ctrl and the wheel, or with the keys + - 0 and the arrows";
  chart.plot.tabIndex = 0;
  chart.plot.ariaKeyShortcuts = "+ - 0 ArrowLeft ArrowRight";
  // ECharts swallows a wheel event even when it does not zoom, so it only gets those with Ctrl.
  for (const type of ["wheel", "mousewheel"]) {
    chart.plot.addEventListener(type, (event) => event.ctrlKey || event.stopPropagation(), { capture: true, passive: true });
  }
  chart.plot.addEventListener("keydown", (event) => {
    const range = !event.ctrlKey && !event.metaKey && !event.altKey && zoomByKey(event.key, chart.zoom);
    if (!range) return;
    event.preventDefault();
    zoomTo(range);
  });
  return ({ start, end }) => {
    chart.zoom = { start, end };
    reset.hidden = start <= 0 && end >= 100;
    const [{ startValue, endValue }] = chart.instance.getOption().dataZoom;
    chart.window = reset.hidden ? null : [startValue, endValue];
    rescale(chart);
  };
}
