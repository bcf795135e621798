// The side panel and the table of rows. `view` holds what the reader has chosen, and page.js its actions.
const MOST_ENTRIES = 300;
const MOST_TOLD = 300; // characters of a text in a tip or a list
const view = { cut: null, layer: null, rows: null, slots: null };

const clusterOf = (row) => view.cut.parents[data.finest[row]];
const classOf = (layer, row) => (layer.isClusters ? clusterOf(row) : layer.shades[row]);
const positionOf = (row) => (data.used ? data.used[row] : row);
const listedFields = () => [data.index, ...(data.fields ?? [])].filter(Boolean);

function cellOf(field, row) {
  const slot = view.slots[row];
  if (slot < 0) return "";
  if (field.texts) return field.texts[slot];
  const value = field.values[slot];
  if (Number.isNaN(value)) return "";
  if (!(field.values instanceof Float32Array && value % 1)) return String(value);
  // The fewest digits that still give this number in single precision.
  return String([7, 8, 9].map((digits) => Number(value.toPrecision(digits))).find((short) => Math.fround(short) === value));
}

function titleOf(row) {
  const field = data.has_text ? data.fields[0] : data.index;
  const text = field && cellOf(field, row);
  const title = text && (data.has_text ? text : `${field.name} ${text}`);
  return title ? title.slice(0, MOST_TOLD) + (title.length > MOST_TOLD ? "…" : "") : `Row ${commas(positionOf(row))}`;
}

// Says which cluster a row is in, and what it has in the column that colours the picture.
function contextOf(row) {
  const field = data.fields?.find(({ name }) => name === view.layer.name);
  const cell = field && cellOf(field, row);
  return nameOf(view.cut, clusterOf(row)) + (cell ? ` · ${field.name}: ${cell}` : "");
}

const entry = (colour, name, text, onclick) => make("button", { className: "entry", onclick }, swatch(colour), make("span", {}, name), note(text));
const rowsWhere = (test) => data.x.reduce((rows, _, row) => (test(row) && rows.push(row), rows), []);

function keyPanel(layer) {
  const heading = make("h3", {}, layer.isClusters ? "Clusters" : layer.name);
  if (layer.ramp) return [heading, make("div", { className: "key" }, ...keyOf(layer)), make("p", { className: "note" }, layer.about ?? "")];
  const entries = layer.classes.slice(0, MOST_ENTRIES).map(([name, colour], at) => entry(colour, name, commas(layer.sizes[at]), () => selectClass(layer, at)));
  const more = layer.classes.length > MOST_ENTRIES ? note(`These are the ${MOST_ENTRIES} largest. Zoom in to see the others.`) : "";
  return [heading, ...entries, more];
}

function confusedPanel(layer, most) {
  const pair = ([a, b, share]) => {
    const names = `${layer.classes[a][0]} and ${layer.classes[b][0]}`;
    const choose = () => {
      colourBy(layer);
      select(rowsWhere((row) => layer.shades[row] === a || layer.shades[row] === b), names);
    };
    return make("li", {}, link(names, choose), " ", note(share));
  };
  return [
    make("h3", {}, `Most confused in ${layer.name}`),
    note("Each figure is the share of the two classes' neighbours that are of the other class."),
    make("ul", {}, ...layer.confused.slice(0, most).map(pair)),
  ];
}

// Gives the commonest classes of a layer among these rows.
function classesAmong(rows, layer) {
  const counts = new Map();
  for (const row of rows) counts.set(classOf(layer, row), (counts.get(classOf(layer, row)) ?? 0) + 1);
  const largest = [...counts].filter(([at]) => layer.classes[at]).sort((a, b) => b[1] - a[1]).slice(0, 5);
  const entries = largest.map(([at, count]) => entry(layer.classes[at][1], layer.classes[at][0], percent(count / rows.length), () => selectClass(layer, at)));
  return make("div", { className: "among" }, make("h3", {}, `Their ${layer.name}`), ...entries);
}

function saveRows(rows) {
  const fields = listedFields();
  const line = (row) => [positionOf(row), clusterOf(row), nameOf(view.cut, clusterOf(row)), ...fields.map((field) => cellOf(field, row))];
  saveTable("selection.csv", [["position", "cluster", "cluster name", ...fields.map(({ name }) => name)], ...rows.map(line)]);
}

function buttons(rows) {
  const save = data.n_held ? make("button", { id: "export", onclick: () => saveRows(rows) }, "Save as CSV") : "";
  return make("div", { className: "controls" }, make("button", { id: "clear", onclick: clear }, "Clear"), save);
}

// A cluster brings its `traits`, which rest on all its rows. Other selections are compared here.
function selectionPanel(rows, traits) {
  const inside = new Uint8Array(data.n_held);
  for (const row of rows) if (view.slots[row] >= 0) inside[view.slots[row]] = 1;
  const count = inside.reduce((a, b) => a + b, 0);
  const isComparable = count > 0 && count < data.n_held;
  const words = isComparable && data.has_text ? wordMarks(inside, count) : [];
  const columns = traits ?? (isComparable ? columnMarks(inside, count) : []);
  const classes = view.layer.classes && !view.layer.isClusters ? view.layer : layers.find((layer) => layer.is_separate);
  const section = (id, title, marks) => (marks.length ? make("div", { id }, make("h3", {}, title), ...traitLines(marks)) : "");
  const sampled = count < rows.length && data.n_held ? ` The page holds the cells of ${commas(count)}, and ${traits ? "the words" : "the figures"} rest on those.` : "";
  const found = words.length || columns.length ? "Each figure is that of these rows, against all others." : data.n_held || traits ? "No word or column sets these rows apart by more than chance." : "";
  return [
    make("p", { id: "size" }, `${counted(rows.length)}, which is ${percent(rows.length / data.x.length)} of all.${sampled}`),
    buttons(rows),
    make("p", { className: "note" }, rows.length ? found : ""),
    section("words", "Typical words", words),
    section("traits", "Typical values", columns),
    ...[classes, !traits && clusterLayer].filter((layer) => layer && rows.length).map((layer) => classesAmong(rows, layer)),
  ];
}

function rowPanel(row, others) {
  const cells = listedFields().filter((field) => !data.has_text || field !== data.fields[0]).map((field) => tableRow("td", [field.name, cellOf(field, row)]));
  const neighbour = (other) => make("li", {}, link(titleOf(other), () => openRow(other)), make("div", {}, note(contextOf(other))));
  const own = clusterOf(row);
  return [
    make("p", { id: "row" }, make("b", {}, data.has_text && view.slots[row] >= 0 ? cellOf(data.fields[0], row) : titleOf(row))),
    entry(view.cut.colours[own], nameOf(view.cut, own), commas(view.cut.sizes[own]), () => selectCluster(own)),
    buttons([row, ...others]),
    ...(view.slots[row] < 0 ? [note("The page had no room for this row's cells and neighbours.")] : [
      make("h3", {}, "Its true neighbours ", note("in the data, and not in the picture")),
      make("ol", { id: "neighbours" }, ...others.map(neighbour)),
      make("h3", {}, cells.length ? "Its cells" : ""),
      make("table", {}, ...cells),
    ]),
  ];
}

function showRows(rows, title) {
  const [fields, held] = [listedFields(), rows.filter((row) => view.slots[row] >= 0)];
  const cellsOf = (row) => [commas(positionOf(row)), nameOf(view.cut, clusterOf(row)), ...fields.map((field) => cellOf(field, row))];
  byId("rows").hidden = !held.length;
  byId("rows").replaceChildren(make("h2", {}, title), rowTable(["position", "cluster", ...fields.map(({ name }) => name)], held, cellsOf, openRow));
}
