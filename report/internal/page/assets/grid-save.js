// Saves one chart of a grid, or all that are selected, as a picture.

const savedAcross = 4;

function saveButton(textContent, what, onclick) {
  return make("button", { type: "button", className: "quiet save", ariaLabel: `Save image: ${what}`, onclick }, textContent);
}

// Each curve's variant, with its change. The verdict is a sign as well as a colour.
function keyLines({ curves }, theme) {
  return curves.filter(({ variant }) => variant.name).map(({ variant, change }) => {
    const sign = { good: " \u2713", bad: " \u2715" }[change?.tone];
    const text = variant.name + (variant.base ? " (baseline)" : change ? `: ${change.text}${sign ?? ""}` : "");
    return { look: variant, text, colour: sign ? theme.tone(change.tone) : theme.ink };
  });
}

function tileOf(grid, { placed }, theme, width, height) {
  const remarks = panelRemarks(placed).map((text) => ({ text, colour: theme.muted }));
  return { svg: drawApart(panelOption(grid, placed, theme, width, height), width, height), below: [...keyLines(placed, theme), ...remarks] };
}

function saveTiles(grid, theme, what, remark, rows, width) {
  const context = contextOf(grid.figure);
  const name = [grid.title, what].filter(Boolean).join(": ");
  const heading = [{ text: name, bold: true }, { text: reportLine(context), colour: theme.muted }, { text: remark, colour: theme.muted }];
  // Values alone keep a name short enough to differ from that of the next case.
  return savePicture(theme, fileNames([{ ...context, name: name.replace(/[^\s,]+ = /g, "") }])[0], heading, rows, width);
}

function savePanel(grid, slot) {
  const theme = readTheme();
  return saveTiles(grid, theme, caseOf(grid, slot.panel.at), describeAxes(grid).join(" "), [[tileOf(grid, slot, theme, 720, 400)]], 720);
}

function saveGrid(grid) {
  const { state, slots } = grid;
  if (slots.length === 1) return savePanel(grid, slots[0]);
  const theme = readTheme();
  const [width, height] = grid.across > 2 ? [300, 210] : [460, 300];
  const tile = (slot) => {
    if (!slot) return { above: [{ text: "Not measured", colour: theme.muted }] };
    return { ...tileOf(grid, slot, theme, width, height), above: [{ text: caseOf(grid, slot.panel.at, (f) => isFree(state, f)), bold: true }] };
  };
  const across = Math.ceil(grid.across / Math.ceil(grid.across / savedAcross));
  const lines = (row) => Array.from({ length: Math.ceil(row.length / across) }, (_, i) => row.slice(i * across, (i + 1) * across).map(tile));
  return saveTiles(grid, theme, caseOf(grid, state.at, (f) => !isFree(state, f)), describeAxes(grid).join(" "), grid.rows.flatMap(lines), width);
}
