// What all kinds of chart share: colours, numbers, axes, legends and tooltips.

const fontSize = 12;
const symbols = ["circle", "rect", "triangle", "diamond", "path://M0 0L10 0L5 10Z"];
const glyphs = ["\u25cf", "\u25a0", "\u25b2", "\u25c6", "\u25bc"];

// Charts are drawn once they are this many pixels from the window.
const nearby = 300;

function nearView(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom >= -nearby - 1 && top <= innerHeight + nearby + 1;
}

const colourName = (look) => (look.hue ? `hue-${look.hue}` : `colour-${look.colour}`);

function readTheme() {
  const style = getComputedStyle(document.body);
  const get = (name) => style.getPropertyValue(`--${name}`).trim();
  const ruler = document.createElement("canvas").getContext("2d");
  ruler.font = `${fontSize}px ${style.fontFamily}`;
  return {
    font: style.fontFamily,
    paper: get("paper"), rule: get("rule"), edge: get("edge"), ink: get("ink"), muted: get("muted"),
    heat: get("heat").split(/\s+/),
    tone: (tone) => get(tone || "muted"),
    colour: (look) => get(colourName(look)),
    widest: (texts) => texts.reduce((most, text) => Math.max(most, Math.ceil(ruler.measureText(text).width)), 0),
  };
}

const numberFormat = (options) => new Intl.NumberFormat("en-US", options).format;
const exact = numberFormat({ maximumSignificantDigits: 12 });
const whole = numberFormat({ maximumFractionDigits: 0 });
const fourDigits = numberFormat({ maximumSignificantDigits: 4 });
const compact = numberFormat({ notation: "compact", maximumSignificantDigits: 3 });
const rounded = (value) => (Math.abs(value) >= 1000 ? whole(value) : fourDigits(value));
const percent = (value) => `${value > 0 ? "+" : ""}${exact(value)}%`;
const oneLine = (text) => String(text).replace(/\s+/g, " ");

// Cuts from the middle, since long labels often differ only at their ends.
function shorten(theme, text, limit) {
  const letters = [...oneLine(text)];
  let label = letters.join("");
  for (let keep = Math.min(letters.length - 1, Math.floor(limit / 4)); keep > 0 && theme.widest([label]) > limit; keep--) {
    const head = Math.ceil(keep * 0.6);
    label = `${letters.slice(0, head).join("")}\u2026${letters.slice(letters.length - keep + head).join("")}`;
  }
  return label;
}

// Breaks a text at spaces, and within a word that is too long by itself.
function wrapLines(theme, text, limit) {
  const lines = [""];
  for (const word of oneLine(text).trim().split(" ")) {
    const joined = `${lines.at(-1)} ${word}`.trim();
    if (theme.widest([joined]) <= limit) {
      lines[lines.length - 1] = joined;
      continue;
    }
    if (lines.at(-1)) lines.push("");
    for (const letter of word) {
      if (lines.at(-1) && theme.widest([lines.at(-1) + letter]) > limit) lines.push("");
      lines[lines.length - 1] += letter;
    }
  }
  return lines;
}

// A tooltip is made of nodes, never of markup, so that users' text stays text.
function tip(heading, ...lines) {
  const node = (tag, className, ...children) => {
    const made = Object.assign(document.createElement(tag), { className });
    made.append(...children);
    return made;
  };
  const line = (content) => {
    if (typeof content === "string") return node("div", "", content);
    const { look, name, value, head } = content;
    if (head) return node("div", "tip-head", head);
    const label = node("span", look ? `marker shape-${look.shape}` : "", name);
    if (look) label.style.setProperty("--colour", `var(--${colourName(look)})`);
    return node("div", "tip-row", label, node("b", "", value));
  };
  return node("div", "tip", node("b", "", heading), ...lines.filter(Boolean).map(line));
}

function styleAxis(axis, theme, room) {
  const category = axis.type === "category";
  Object.assign(axis, {
    nameLocation: "middle",
    nameGap: 32,
    nameTextStyle: { color: theme.muted, fontSize },
    nameTruncate: { maxWidth: room },
    axisLine: { show: category, onZero: false, lineStyle: { color: theme.edge } },
    axisTick: { show: false },
    splitLine: { show: !category, lineStyle: { color: theme.rule } },
    axisLabel: { color: theme.muted, fontSize, hideOverlap: true, formatter: category ? oneLine : exact },
  });
}

// Styles the parts that every chart has. ECharts shrinks the grid until the
// labels and titles of the axes fit in its outer bounds.
function styleFrame({ option, theme, width, height }) {
  styleAxis(option.xAxis[0], theme, width - 60);
  for (const axis of option.yAxis) styleAxis(axis, theme, height - 60);
  option.xAxis[0].splitNumber = Math.max(2, Math.round(width / 150));
  // This keeps the first label clear of the y axis's lowest.
  option.xAxis[0].axisLabel.margin = 12;
  // An axis that stops with its data mostly stops between two round numbers.
  const end = option.xAxis[0].max;
  if (end) option.xAxis[0].axisLabel.showMaxLabel = Number(end.toPrecision(2)) === end;
  Object.assign(option, {
    animation: false,
    textStyle: { fontFamily: theme.font, fontSize },
    grid: { left: 4, right: 12, top: 12, bottom: 26, outerBounds: { left: 2, right: 2, top: 2, bottom: 2 } },
    tooltip: {
      confine: true, transitionDuration: 0, padding: [6, 10],
      backgroundColor: theme.paper, borderColor: theme.edge,
      textStyle: { color: theme.ink, fontSize: 13, fontFamily: theme.font },
    },
  });
}

// Returns the names in a chart's legend, and the height that they need.
function measureLegend({ option, theme, width }) {
  let names = [...new Set(option.series.map((series) => series.name).filter(Boolean))];
  // A lone name that the axis already gives needs no legend.
  if (names.length === 1 && option.yAxis[0].name?.split(" ")[0] === names[0]) names = [];
  const limit = Math.min(260, width - 50);
  let rows = 0;
  let used = Infinity;
  for (const name of names) {
    const item = Math.min(theme.widest([oneLine(name)]), limit) + 44;
    if (used + item > width) [rows, used] = [rows + 1, 0];
    used += item;
  }
  return { names, limit, height: rows * 26 };
}

function addLegend(view, itemWidth, icon) {
  const { option, theme } = view;
  const { names, limit, height } = measureLegend(view);
  option.legend = {
    show: names.length > 0, top: 6, left: 0, padding: [0, 2], itemWidth, itemHeight: 10, itemGap: 14,
    data: names.map((name) => ({ name, icon: icon?.(name) })),
    formatter: (name) => shorten(theme, name, limit),
    textStyle: { color: theme.ink, fontSize },
    inactiveColor: theme.edge,
    tooltip: { show: true, formatter: ({ name }) => tip(name) },
  };
  option.grid.top += height;
}

function addZoom({ option, theme, printing }, filterMode) {
  option.dataZoom = [
    { type: "inside", filterMode, zoomOnMouseWheel: "ctrl", preventDefaultMouseMove: false },
    {
      type: "slider", show: !printing, filterMode, height: 12, bottom: 6,
      showDetail: false, showDataShadow: false, brushSelect: false, handleSize: 16,
      borderColor: "transparent", backgroundColor: `${theme.rule}66`, fillerColor: `${theme.edge}44`,
      handleStyle: { color: theme.paper, borderColor: theme.muted },
    },
  ];
  if (!printing) option.grid.outerBounds.bottom = 26;
}
