// Saving charts as a PNG that reads by itself: what it is of stands above them, and their key below.

const pictureBorder = 16;
const pictureLine = 19;

// The report's title, with the variants unless it names them, and the heading that a figure stands under.
function contextOf(figure) {
  const title = document.querySelector(".masthead .title")?.textContent ?? "";
  const variants = [...document.querySelectorAll(".key .marker")].map((marker) => marker.textContent);
  const before = (heading) => heading.compareDocumentPosition(figure) & Node.DOCUMENT_POSITION_FOLLOWING;
  return {
    title,
    variants: variants.every((name) => title.includes(name)) ? [] : variants,
    heading: [...figure.closest("section").querySelectorAll("h2, h3")].findLast(before)?.textContent ?? "",
  };
}

function reportLine({ title, variants }) {
  return [title, variants.length && `${title ? "variants" : "Variants"}: ${variants.join(", ")}`].filter(Boolean).join("; ");
}

// File systems count bytes, and allow about 255.
function slug(text, bytes) {
  const letters = [...text.replace(/[^\p{L}\p{N}]+/gu, "-")].slice(0, bytes);
  while (new TextEncoder().encode(letters.join("")).length > bytes) letters.pop();
  return letters.join("").replace(/^-|-$/g, "");
}

// Returns a file name for each picture. Those that would share one are numbered.
function fileNames(pictures) {
  const taken = new Set();
  return pictures.map(({ title, variants, name }) => {
    const stem = [slug([title, ...variants].join(" "), 90), slug(name, 140) || "chart"].filter(Boolean).join("_");
    let unique = stem;
    for (let n = 2; taken.has(unique.toLowerCase()); n++) unique = `${stem}_${n}`;
    taken.add(unique.toLowerCase());
    return `${unique}.png`;
  });
}

async function imageOf(svg) {
  const image = new Image();
  image.src = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(new XMLSerializer().serializeToString(svg))}`;
  await image.decode();
  return image;
}

// Places lines of { text, bold, colour, look }, wrapped to a width, and returns the y below them.
function placeLines(marks, theme, lines, x, y, width) {
  for (const { text, look, ...style } of lines.filter(({ text }) => text)) {
    if (look) marks.push({ text: glyphs[look.shape], colour: theme.colour(look), x, y });
    const indent = look ? 16 : 0;
    // Bold letters are up to a fifth wider than those that are measured.
    for (const line of wrapLines(theme, text, (width - indent) / (style.bold ? 1.2 : 1))) {
      marks.push({ ...style, text: line, x: x + indent, y });
      y += pictureLine;
    }
  }
  return y;
}

// Rows are lists of tiles { above, svg, below }, each as wide as tileWidth. A tile may lack its svg.
async function layOutPicture(theme, heading, rows, tileWidth) {
  const marks = [];
  const across = Math.max(...rows.map((row) => row.length));
  const width = across * (tileWidth + pictureBorder) + pictureBorder;
  let y = placeLines(marks, theme, heading, pictureBorder, pictureBorder, width - 2 * pictureBorder);
  for (const row of rows) {
    const left = (i) => pictureBorder + i * (tileWidth + pictureBorder);
    const top = Math.max(...row.map(({ above = [] }, i) => placeLines(marks, theme, above, left(i), y + 8, tileWidth)));
    for (const [i, { svg, below = [] }] of row.entries()) {
      const image = svg && (await imageOf(svg));
      if (image) marks.push({ image, x: left(i), y: top });
      y = Math.max(y, placeLines(marks, theme, below, left(i), top + (image?.height ?? 0) + 4, tileWidth));
    }
  }
  return { marks, width, height: y + pictureBorder };
}

// It has twice the size where a canvas allows that.
async function savePicture(theme, name, heading, rows, tileWidth) {
  const { marks, width, height } = await layOutPicture(theme, heading, rows, tileWidth);
  const scale = Math.min(2, 16000 / height, Math.sqrt(16e6 / (width * height)));
  const canvas = Object.assign(document.createElement("canvas"), { width: width * scale, height: height * scale });
  const pen = canvas.getContext("2d");
  pen.scale(scale, scale);
  pen.fillStyle = theme.paper;
  pen.fillRect(0, 0, width, height);
  for (const { image, text, bold, colour, x, y } of marks) {
    Object.assign(pen, { fillStyle: colour ?? theme.ink, font: `${bold ? 600 : 400} ${fontSize}px ${theme.font}`, textBaseline: "top" });
    if (image) pen.drawImage(image, x, y);
    else pen.fillText(text, x, y);
  }
  Object.assign(document.createElement("a"), { href: canvas.toDataURL("image/png"), download: name }).click();
}

// Draws an option outside the page, and returns its svg.
function drawApart(option, width, height) {
  const box = document.createElement("div");
  const instance = echarts.init(box, null, { renderer: "svg", width, height });
  instance.setOption(option);
  const svg = box.querySelector("svg").cloneNode(true);
  instance.dispose();
  return svg;
}
