// The axes of a grid's panels. Values are placed here and not by ECharts, so that
// panels can share ticks, and a change can go on a log axis as a ratio.

const tickFormat = numberFormat({ notation: "compact", maximumSignificantDigits: 11 });
const tinyFormat = numberFormat({ notation: "scientific", maximumSignificantDigits: 6 });
function tickText(value) {
  const size = Math.abs(value);
  if (size > 0 && size < 1e-4) return tinyFormat(value);
  return size >= 1e6 && Math.round(size) % 1e4 === 0 ? tickFormat(value) : exact(Number(value.toPrecision(11)));
}

// place gives null for a value that the axis cannot show.
function makeScale(log, relative) {
  const [toRatio, fromRatio] = relative ? [(pct) => 1 + pct / 100, (ratio) => 100 * (ratio - 1)] : [(v) => v, (v) => v];
  const word = relative ? (pct) => `${pct > 0 ? "+" : ""}${tickText(Number(pct.toFixed(6)))}%` : tickText;
  if (!log) return { place: (value) => value, word, ticks: linearTicks, restsOnZero: !relative };
  return {
    place: (value) => (toRatio(value) > 0 ? Math.log10(toRatio(value)) : null),
    word: (place) => word(fromRatio(10 ** place)),
    ticks: logTicks,
  };
}

function extent(places) {
  let [low, high] = [Infinity, -Infinity];
  for (const place of places) [low, high] = [Math.min(low, place), Math.max(high, place)];
  if (low > high) return [0, 1];
  const spare = Math.abs(low) / 10 || 1;
  return high > low ? [low, high] : [low - spare, high + spare];
}

// Returns round values between low and high: at least two, and about count.
function linearTicks(low, high, count) {
  const power = 10 ** Math.floor(Math.log10((high - low) / count));
  const multiples = (step) => {
    const first = Math.ceil(low / step - 1e-9);
    return Array.from({ length: Math.floor(high / step + 1e-9) - first + 1 }, (_, i) => (first + i) * step + 0);
  };
  const choices = [0.5, 1, 2, 5, 10].map((times) => multiples(times * power)).filter((ticks) => ticks.length >= 2);
  return choices.find((ticks) => ticks.length <= count + 1) ?? choices.at(-1) ?? [low, high];
}

function logTicks(low, high, count) {
  const decades = Array.from({ length: Math.floor(high) - Math.floor(low) + 1 }, (_, i) => Math.floor(low) + i);
  const ticksAt = (leads) => decades.flatMap((decade) => leads.map((lead) => decade + Math.log10(lead))).filter((tick) => tick >= low && tick <= high);
  const fine = ticksAt([1, 2, 5]);
  if (fine.length < 3) return linearTicks(10 ** low, 10 ** high, count).filter((tick) => tick > 0).map(Math.log10);
  if (fine.length <= count + 1 || ticksAt([1]).length < 2) return fine;
  const stride = Math.ceil(ticksAt([1]).length / (count + 1));
  return ticksAt([1]).filter((decade) => decade % stride === 0);
}

// Fits an axis to some places, with a little room at each end but a zero.
function fitAxis(axis, scale, places, count, ticks) {
  const [low, high] = extent(places);
  const room = (high - low) * 0.04;
  const [min, max] = [low === 0 && scale.restsOnZero ? 0 : low - room, high + room];
  const customValues = ticks ?? scale.ticks(min, max, count);
  Object.assign(axis, { type: "value", min, max });
  Object.assign(axis.axisTick, { customValues });
  Object.assign(axis.axisLabel, { customValues, formatter: scale.word });
}

function fitCategories(axis, theme, width) {
  const each = (width - 60) / axis.data.length;
  const level = each >= 70 || theme.widest(axis.data) + 4 <= each;
  Object.assign(axis.axisLabel, {
    interval: Math.ceil(18 / each) - 1, rotate: level ? 0 : 50, hideOverlap: false,
    formatter: (label) => shorten(theme, label, level ? each - 4 : 64),
  });
  axis.axisTick.alignWithLabel = true;
  if (!level) axis.nameGap = 70;
}
