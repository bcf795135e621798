"use strict";
// The table's text enters the page through append() alone, which never reads it as markup.
const MOST_LISTED = 200;
const byId = (id) => document.getElementById(id);
const [menu, slider, chart] = ["view", "count", "chart"].map(byId);
const pitch = pitchFor(700, 560);
const clusterLayer = { name: "clusters", texts: data.hits.map(() => "") };
const layers = [clusterLayer, ...data.differences, ...data.views, ...data.columns];
// A row has a letter for each cut, which is A for the cluster 0.
const clusterOf = (row) => row.clusters.charCodeAt(Number(slider.value)) - "A".charCodeAt(0);
const held = data.rows.flatMap((rows, unit) => rows.map(([clusters, ...cells]) => ({ clusters, cells, unit })));
const total = data.hits.reduce((a, b) => a + b);
let cut;
let selected = [];

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const swatch = (colour) => make("i", { className: "swatch", style: `background:${colour}` });
const note = (text) => make("span", { className: "note" }, text);
const tableRow = (tag, cells, properties = {}) => make("tr", properties, ...cells.map((cell) => make(tag, {}, cell)));
const counted = (count) => `${count.toLocaleString("en")} row${count === 1 ? "" : "s"}`;
const clusterColour = (number) => data.colours[number % data.colours.length];

function download(name, blob) {
  make("a", { href: URL.createObjectURL(blob), download: name }).click();
}

const savePicture = (layer) => poster(layer, cut, selected).toBlob((blob) => download(`${layer.name}.png`, blob));

function keyOf(layer) {
  if (!layer.ramp) return layer.classes.map(([name, colour]) => make("span", {}, swatch(colour), name));
  const bar = make("i", { style: `background:linear-gradient(to right,${data.ramps[layer.ramp]})` });
  return [make("div", { className: "ramp" }, bar, make("div", {}, ...layer.ticks.map((tick) => make("span", {}, tick))))];
}

function showMap() {
  const layer = layers[menu.selectedIndex];
  const shares = new Map(cut.clusters.map(({ number, share }) => [number, ` (${share})`]));
  clusterLayer.shades = cut.units;
  clusterLayer.classes = cut.names.map((name, number) => [name + (shares.get(number) ?? ""), clusterColour(number)]);
  drawMap(chart, layer, cut, pitch, { large: true, outlined: selected });
  byId("key").replaceChildren(...keyOf(layer));
}

function showUnit(unit) {
  const shown = layers.filter((layer) => layer.plane || "marked" in layer || layer === layers[menu.selectedIndex]);
  const rows = shown.filter((layer) => layer !== clusterLayer).map((layer) => {
    const level = layer.classes?.[layer.shades[unit]]?.[0];
    const text = layer.texts[unit];
    return tableRow("td", [layer.name, level && text ? `${level} in ${text}` : (!layer.plane && level) || text]);
  });
  const place = `${counted(data.hits[unit])}, drawn in cluster ${cut.names[cut.units[unit]]}`;
  byId("unit").replaceChildren(make("div", {}, make("h3", {}, `Unit ${unit} `, note(place)), make("table", {}, ...rows)));
}

function rowTable(rows, propertiesOf) {
  const lines = rows.slice(0, MOST_LISTED).map((row) =>
    tableRow("td", [row.unit, cut.names[clusterOf(row)], ...row.cells], propertiesOf(row)),
  );
  const table = make("table", {}, tableRow("th", ["unit", "cluster", ...data.header]), ...lines);
  return rows.length ? make("div", { className: "scroll" }, table) : "";
}

// Lists a unit's rows, and then those of the units that touch it. A chosen row comes first.
function selectUnit(unit, chosen) {
  selected = [unit];
  showMap();
  showUnit(unit);
  const rank = (row) => (row === chosen ? 0 : row.unit === unit ? 1 : 2);
  const rows = held.filter((row) => data.near[unit].includes(row.unit)).sort((a, b) => rank(a) - rank(b));
  const own = Math.min(data.rows[unit].length, MOST_LISTED);
  const part = own < data.hits[unit] ? `${own} of its ` : "";
  const heading = make("h3", {}, `Unit ${unit}: ${part}${counted(data.hits[unit])} `, note("and then rows of the units that touch it"));
  const marked = (row) => ({ className: row === chosen ? "chosen" : "" });
  byId("rows").replaceChildren(...(held.length ? [heading, rowTable(rows, marked)] : []));
}

// Rows with a cell that equals the text come before those that only contain it.
function search() {
  const text = byId("search").value.trim().toLowerCase();
  const match = (test) => held.filter((row) => text && row.cells.some((cell) => test(cell.toLowerCase())));
  const equal = match((cell) => cell === text);
  const rows = [...new Set([...equal, ...match((cell) => cell.includes(text))])];
  const among = held.length < total ? `among the ${counted(held.length)} that this page holds` : "";
  const clickable = (row) => ({ onclick: () => selectUnit(row.unit, row) });
  byId("found").replaceChildren(...(text ? [make("h3", {}, `Found ${counted(rows.length)} `, note(among)), rowTable(rows, clickable)] : []));
  if (rows.length === 1 || equal.length === 1) return selectUnit(rows[0].unit, rows[0]);
  selected = [...new Set(rows.map((row) => row.unit))];
  byId("rows").replaceChildren();
  return showMap();
}

function profileCells() {
  const line = (name, whole, cellOf) => [name, ...cut.clusters.map(cellOf), whole];
  return [
    line("cluster", "all rows", ({ number }) => cut.names[number]),
    line("rows", total.toLocaleString("en"), ({ rows }) => rows),
    line("share", "100%", ({ share }) => share),
    ...data.figures.map(([name, whole], figure) => line(name, whole, (_, at) => cut.profile[figure][at])),
  ];
}

function showProfile() {
  byId("profile").replaceChildren(...profileCells().map((cells, at) => tableRow(at ? "td" : "th", cells)));
}

// An apostrophe keeps a spreadsheet from running text as a formula.
function csvField(text) {
  const isFormula = /^[=+\-@\t\r]/.test(text) && !/^-[\d.,]+(e[+-]\d+)?%?$/.test(text);
  return `"${isFormula ? "'" : ""}${text.replaceAll('"', '""')}"`;
}

function clusterRow(cluster) {
  const oninput = (event) => {
    cut.names[cluster.number] = event.target.value || String(cluster.number);
    showMap();
    showProfile();
  };
  const name = make("input", { value: cut.names[cluster.number], ariaLabel: `Name of cluster ${cluster.number}`, oninput });
  const number = (text) => make("td", { className: "number" }, text);
  const traits = cluster.traits.map(([column, text]) => make("div", {}, make("b", {}, column), ` ${text}`));
  return make("tr", {},
    make("td", {}, swatch(clusterColour(cluster.number)), name),
    ...[cluster.rows, cluster.share, cluster.stability, ...cluster.groups].map(number),
    ...cluster.labels.map((lines) => make("td", { className: "number" }, ...lines.map((line) => make("div", {}, line)))),
    make("td", {}, ...(traits.length ? traits : [note("no clear trait")])),
  );
}

function plane(layer) {
  const onclick = () => {
    menu.selectedIndex = layers.indexOf(layer);
    showMap();
    menu.scrollIntoView();
  };
  const save = make("button", { className: "link", onclick: () => savePicture(layer) }, "save");
  const canvas = drawMap(make("canvas", { onclick }), layer, cut, pitchFor(300, 260));
  const verdict = layer.marked === 0 ? note("No unit is coloured: nowhere on the map is this share clearly higher or lower than overall.") : "";
  return make("figure", {}, make("h3", {}, save, layer.name), canvas, make("div", { className: "key" }, ...keyOf(layer)), verdict);
}

function showCut() {
  cut = data.cuts[slider.value];
  byId("counted").value = cut.names.length;
  const part = cut.clusters.length < cut.names.length ? ` These are the ${cut.clusters.length} largest.` : "";
  byId("origin").textContent = cut === data.cuts[data.fitted] ? data.origin + part : `The model itself keeps its ${data.cuts[data.fitted].names.length} clusters.`;
  const figures = ["Rows", "Share", "Stability", ...data.groups.map((group) => `Share of ${group}`), ...data.labels];
  const titles = figures.map((title) => make("th", { style: "text-align:right" }, title));
  const header = make("tr", {}, make("th", {}, "Cluster"), ...titles, make("th", {}, "Traits"));
  byId("clusters").replaceChildren(header, ...cut.clusters.map(clusterRow));
  byId("planes").replaceChildren(...data.columns.filter((layer) => layer.plane).map(plane));
  byId("differences")?.replaceChildren(...data.differences.map(plane));
  showProfile();
  // The listed rows name their clusters, which are others now.
  if (byId("search").value) search();
  else if (selected.length) selectUnit(selected[0]);
  else showMap();
}

function unitAt(event) {
  const scale = extent[0] / chart.clientWidth;
  return nearestUnit([event.offsetX * scale - MARGIN, event.offsetY * scale - MARGIN]);
}

menu.append(...layers.map((layer) => make("option", {}, layer.name)));
// A map with a label opens on it, and on its rate if it has two levels.
if (data.labels.length) menu.selectedIndex = layers.indexOf(data.columns[data.columns[0].classes?.length === 2 ? 1 : 0]);
menu.onchange = showMap;
Object.assign(slider, { max: data.cuts.length - 1, value: data.fitted, oninput: showCut });
chart.style.width = `${pitch * extent[0]}px`;
chart.onmousemove = (event) => showUnit(unitAt(event));
chart.onclick = (event) => selectUnit(unitAt(event));
byId("search").oninput = search;
byId("save").onclick = () => savePicture(layers[menu.selectedIndex]);
byId("export").onclick = () => {
  const lines = profileCells().map((cells) => `${cells.map(csvField).join(",")}\r\n`);
  download("profile.csv", new Blob(["\ufeff", ...lines], { type: "text/csv" }));
};
for (const link of document.querySelectorAll("[data-unit]")) {
  link.onclick = () => {
    selectUnit(Number(link.dataset.unit));
    menu.scrollIntoView();
  };
}
showCut();
