// The tables of one cut's segments.
const clusterColour = (number) => data.colours[number % data.colours.length];
const total = data.hits.reduce((a, b) => a + b);
const segmentNames = (cut) => cut.clusters.map(({ number }) => nameOf(cut, number));

function segmentTable(cut, renamed) {
  const number = (...parts) => make("td", { className: "number" }, ...parts);
  const label = ({ lines, rate }) => number(...lines.map((line, at) => make("div", {}, line, at || rate === undefined ? "" : bar(rate))));
  const figures = ["Rows", "Share", ...data.labels, ...data.groups.map((group) => `Share of ${group}`), "Stability"];
  // A phone has no room for the header, and shows each figure's title beside it.
  const titled = (cells) => cells.map((cell, at) => Object.assign(cell, { title: figures[at] }));
  const titles = figures.map((title) => make("th", { style: "text-align:right" }, title));
  return [
    make("tr", {}, make("th", {}, "Segment"), ...titles, make("th", {}, "Traits")),
    ...cut.clusters.map((own) => make("tr", {},
      make("td", {}, swatch(clusterColour(own.number)), String(own.number), nameBox(cut, own.number, renamed)),
      ...titled([number(own.rows), number(own.share), ...own.labels.map(label), ...own.groups.map((text) => number(text)), number(own.stability)]),
      make("td", {}, ...(own.traits.length ? traitLines(own.traits) : [note("no clear trait")])),
    )),
  ];
}

function heatTable(cut) {
  const cell = (text, shade) => make("td", { style: shade >= 0 ? `background:${data.ramps.heat[shade]}` : "" }, text);
  const line = ({ name, texts, shades }) => make("tr", {}, make("td", {}, name), ...texts.map((text, at) => cell(text, shades[at])));
  return [tableRow("th", ["", ...segmentNames(cut), "all rows"]), ...cut.heat.map(line)];
}

// Gives the figures as a reader wants them, or as exact numbers for a spreadsheet.
function profileCells(cut, exact = false) {
  return [
    ["segment", ...segmentNames(cut), "all rows"],
    ["rows", ...cut.clusters.map((own) => (exact ? own.size : own.rows)), exact ? total : commas(total)],
    ["share", ...cut.clusters.map((own) => (exact ? own.size / total : own.share)), exact ? 1 : "100%"],
    ...data.figures.map(([name, text, value], at) => [name, ...(exact ? [...cut.values[at], value] : [...cut.profile[at], text])]),
  ];
}
