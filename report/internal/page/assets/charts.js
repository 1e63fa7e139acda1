// Draws each chart when it comes into view, and again when its width or the colours change.

const kinds = { intervals, strips, lines, histogram, heat, stack, bars };

// Go writes an empty list as null.
function parseSpec(source) {
  const { option, series: looks = [], ...rest } = JSON.parse(source);
  option.series ??= [];
  for (const axis of [...option.xAxis, ...option.yAxis]) if (axis.type === "category") axis.data ??= [];
  return { option, looks, ...rest };
}

function prepare(figure) {
  const source = figure.querySelector("script").textContent;
  const spec = parseSpec(source);
  const chart = {
    figure, source, spec,
    kind: kinds[spec.kind],
    title: figure.querySelector("figcaption").textContent,
    plot: figure.querySelector(".plot"),
    zoom: { start: 0, end: 100 },
  };
  figure.querySelector(".alt").hidden = true;
  figure.querySelector(".counts")?.removeAttribute("open");
  chart.plot.hidden = false;
  if (chart.kind.zooms) chart.onZoom = offerZoom(chart);
  addButton(chart, "save", "Save image", () => saveImage(chart));
  return chart;
}

function start(chart) {
  chart.instance = echarts.init(chart.plot, null, { renderer: "svg" });
  chart.instance.on("datazoom", (event) => chart.onZoom(event.batch?.[0] ?? event));
  chart.instance.on("legendselectchanged", ({ selected }) => {
    chart.selected = selected;
    if (chart.window) rescale(chart);
  });
  chart.kind.start?.(chart);
}

// Charts beside a heat map leave as much room as its labels take, so that their time axes line up.
function alignWithHeat(chart, { option, theme, width }) {
  const maps = [...charts.values()].filter(({ kind, figure }) => kind === heat && figure.parentNode === chart.figure.parentNode);
  if (!maps.length || width < 440 || chart.kind === stack) return;
  option.grid.left = Math.min(theme.widest(maps.flatMap(({ spec }) => spec.option.yAxis[0].data)), width * 0.3) + 44;
  option.grid.right = 16;
}

// Styles a chart for a width, keeping what the reader zoomed to or switched off.
function styled(chart, theme, width, printing) {
  const view = { ...parseSpec(chart.source), theme, width, printing };
  const { option } = view;
  view.height = chart.kind.height(view);
  styleFrame(view);
  chart.kind.style(view);
  alignWithHeat(chart, view);
  for (const zoom of option.dataZoom ?? []) Object.assign(zoom, chart.zoom);
  if (chart.selected) option.legend.selected = chart.selected;
  return view;
}

// Draws a chart unless it is up to date.
function draw(chart, theme) {
  const width = chart.plot.clientWidth;
  const printing = document.documentElement.classList.contains("printing");
  const state = [width, theme.paper, printing].join();
  if (!width || chart.drawnFor === state) return;
  chart.drawnFor = state;

  const view = styled(chart, theme, width, printing);
  chart.option = view.option;
  chart.plot.style.height = `${view.height}px`;
  if (!chart.instance) start(chart);
  chart.instance.resize({ width, height: view.height });
  chart.instance.setOption(view.option, { notMerge: true });
  if (chart.window) rescale(chart);
  // With a view box, a narrower sheet of paper shrinks the chart and does not cut it.
  chart.plot.querySelector("svg").setAttribute("viewBox", `0 0 ${width} ${view.height}`);
}

const charts = new Map([...document.querySelectorAll(".chart")].map(prepare).map((chart) => [chart.plot, chart]));

// Gives every chart its height, so that links land in the right place, and draws those in view.
function refresh() {
  const theme = readTheme();
  const widths = [...charts.keys()].map((plot) => plot.clientWidth);
  [...charts.values()].forEach((chart, i) => {
    chart.plot.style.height = `${chart.kind.height({ ...chart.spec, theme, width: widths[i] })}px`;
  });
  for (const chart of charts.values()) if (nearView(chart.plot)) draw(chart, theme);
}

const viewport = new IntersectionObserver((entries) => {
  const theme = readTheme();
  for (const { target, isIntersecting } of entries) if (isIntersecting) draw(charts.get(target), theme);
}, { rootMargin: `${nearby}px` });

// A screenshot may be taken before the observer first reports, so this does not wait for it.
refresh();
for (const plot of charts.keys()) viewport.observe(plot);
for (const link of document.querySelectorAll("a[data-from]")) {
  link.addEventListener("click", () => zoomToStretch(charts.get(document.querySelector(`${link.hash} .plot`)), +link.dataset.from, +link.dataset.to));
}
addEventListener("resize", refresh);
addEventListener("afterprint", refresh);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", refresh);
addEventListener("beforeprint", () => {
  const theme = readTheme();
  for (const chart of charts.values()) draw(chart, theme);
});
