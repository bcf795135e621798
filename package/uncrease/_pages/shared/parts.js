// The user's text enters a page through append() and fillText() alone, which never read it as markup.
const MOST_LISTED = 200;
const FONT = "system-ui, sans-serif";
const NO_FIGURE = "#d5d9df";
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const swatch = (colour) => make("i", { className: "swatch", style: `background:${colour}` });
const note = (text) => make("span", { className: "note" }, text);
const link = (text, onclick) => make("button", { className: "link", onclick }, text);
const bar = (share) => make("span", { className: "bar" }, make("i", { style: `width:${100 * share}%` }));
const tableRow = (tag, cells, properties = {}) => make("tr", properties, ...cells.map((cell) => make(tag, {}, cell)));
const traitLines = (traits) => traits.map(([column, text]) => make("div", {}, make("b", {}, column), ` ${text}`));
const colourOf = (layer, shade) => (shade < 0 ? NO_FIGURE : layer.ramp ? data.ramps[layer.ramp][shade] : layer.classes[shade][1]);

function keyOf(layer) {
  if (!layer.ramp) return layer.classes.map(([name, colour]) => make("span", {}, swatch(colour), name));
  const colours = make("i", { style: `background:linear-gradient(to right,${data.ramps[layer.ramp]})` });
  return [make("div", { className: "ramp" }, colours, make("div", {}, ...layer.ticks.map((tick) => make("span", {}, tick))))];
}

// Lists the first rows. The first cell of each is a button that chooses its row.
function rowTable(header, rows, cellsOf, choose, chosen) {
  const lines = rows.slice(0, MOST_LISTED).map((row) => {
    const [first, ...others] = cellsOf(row);
    return tableRow("td", [link(first, null), ...others], { className: row === chosen ? "chosen" : "", onclick: () => choose(row) });
  });
  const more = rows.length > MOST_LISTED ? note(`These are the first ${MOST_LISTED}.`) : "";
  return rows.length ? make("div", {}, make("div", { className: "scroll" }, make("table", {}, tableRow("th", header), ...lines)), more) : "";
}

// Takes the text of each cell by column. Rows with a cell that equals the query come first.
function findRows(columns, query) {
  const text = query.trim().toLowerCase();
  const [equal, containing] = [[], []];
  for (let row = 0; text && row < (columns[0]?.length ?? 0); row++) {
    const cells = columns.map((cells) => cells[row].toLowerCase());
    if (cells.includes(text)) equal.push(row);
    else if (cells.some((cell) => cell.includes(text))) containing.push(row);
  }
  const found = equal.concat(containing);
  return { found, isSingle: found.length === 1 || equal.length === 1 };
}
