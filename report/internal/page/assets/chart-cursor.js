// The cursor of a stack: one line through all tracks, and what each of them has there.

const eventRows = 4;

// Writes a time in UTC, with so many decimals.
function clockTime(ms, decimals, dated) {
  const step = 10 ** (3 - decimals);
  return new Date(Math.round(ms / step) * step).toISOString().slice(dated ? 0 : 11, decimals ? 20 + decimals : 19).replace("T", " ");
}

// The value of the interval that holds x, or null.
function valueAt({ edges, y }, x) {
  return y[edges.findLastIndex((edge) => edge <= x)] ?? null;
}

function trackReading(track, x) {
  const rows = track.curves
    .map((curve) => ({ look: curve.look, name: curve.name, value: valueAt(curve, x) }))
    .filter(({ value }, i, all) => value !== null && (value !== 0 || !track.piled || (i === 0 && all.every((row) => !row.value))))
    .map((row) => ({ ...row, value: rounded(row.value) }));
  if (track.curves.length === 1) return rows.map(({ name, value }) => ({ name: [track.title, name].filter(Boolean).join(", "), value }));
  return rows.length ? [{ head: track.title }, ...rows] : [];
}

function laneReading({ spans }, x, slack) {
  const near = spans.filter(({ from, to }) => from - slack <= x && x <= to + slack);
  const shown = near.slice(0, eventRows).flatMap(({ label, source }) => [label, source && { head: source }]);
  return [...shown, near.length > eventRows && `and ${near.length - eventRows} more`];
}

// Over a track, it reads all tracks; over a lane, that lane's events. Pixel is the length of one on the axis.
function reading({ tracks, stalls, unit, unitMs, since, startMs }, lane, x, pixel) {
  const decimals = Math.max(0, Math.min(3, Math.ceil(-Math.log10((pixel * unitMs) / 1000))));
  const seconds = ((x * unitMs) / 1000).toFixed(decimals);
  const offset = `${unit === "s" ? `${seconds} s` : `${x.toFixed(1)} ${unit} (${seconds} s)`} ${since}`;
  const heading = startMs === null ? offset : `${offset}, ${clockTime(startMs + Math.round(seconds * 1000), decimals, unit === "h")} UTC`;
  const stalled = stalls.filter(({ from, to }) => from - pixel <= x && x <= to + pixel).slice(0, eventRows).map(({ label }) => label);
  return tip(heading, ...stalled, ...(lane ? laneReading(lane, x, 3 * pixel) : tracks.flatMap((track) => trackReading(track, x))));
}

// ECharts' own cursor jumps to the nearest point of any curve, which may lie in another interval.
function offerCursor(chart) {
  const { plot, spec, instance } = chart;
  const [line, readout] = ["cursor", "readout"].map((className) => Object.assign(document.createElement("div"), { className, hidden: true }));
  plot.append(line, readout);
  const hide = () => (line.hidden = readout.hidden = true);
  const show = ({ clientX, clientY }) => {
    const frame = plot.getBoundingClientRect();
    const [left, top] = [clientX - frame.left, clientY - frame.top];
    const { rows } = layOutStack({ ...spec, theme: readTheme(), width: frame.width });
    const foot = rows.at(-1).top + rows.at(-1).height;
    if (left < stackMargin.left || left > frame.width - stackMargin.right || top > foot) return hide();
    const [x, next] = [left, left + 1].map((pixel) => instance.convertFromPixel({ xAxisIndex: 0 }, pixel));
    readout.replaceChildren(reading(spec.stack, rows.findLast((row) => row.head <= top)?.lane, x, next - x));
    line.hidden = readout.hidden = false;
    Object.assign(line.style, { left: `${left}px`, top: `${rows[0].top}px`, height: `${foot - rows[0].top}px` });
    const [width, height] = [readout.offsetWidth, readout.offsetHeight];
    const beside = left + 14 + width <= frame.width ? left + 14 : Math.max(0, left - 14 - width);
    const inWindow = Math.max(-frame.top, Math.min(top + 14, innerHeight - frame.top - height - 4));
    Object.assign(readout.style, { left: `${beside}px`, top: `${inWindow}px` });
  };
  for (const type of ["pointermove", "pointerdown"]) plot.addEventListener(type, show);
  // A finger leaves as soon as it is lifted, which is when one wants to read.
  plot.addEventListener("pointerleave", ({ pointerType }) => pointerType === "touch" || hide());
  plot.addEventListener("blur", hide);
  instance.on("datazoom", hide);
}
