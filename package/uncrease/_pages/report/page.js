const [menu, slider, chart] = ["view", "count", "chart"].map(byId);
const pitch = pitchFor(Math.min(700, innerWidth - 40), 560);
const clusterLayer = { name: "segments", texts: data.hits.map(() => "") };
const layers = [clusterLayer, ...data.differences, ...data.views, ...data.columns];
// A row has a letter for each cut, which is A for the cluster 0.
const clusterOf = (row) => row.clusters.charCodeAt(Number(slider.value)) - "A".charCodeAt(0);
const held = data.rows.flatMap((rows, unit) => rows.map(([clusters, ...cells]) => ({ clusters, cells, unit })));
let cut;
let selected = [];
let cursor = data.hits.indexOf(Math.max(...data.hits));

const saveMap = (layer) => savePicture(drawMap(make("canvas"), layer, cut, pitchFor(700, 560), { large: true, outlined: selected }), layer);

function showMap() {
  const layer = layers[menu.selectedIndex];
  const shares = new Map(cut.clusters.map(({ number, share }) => [number, ` (${share})`]));
  clusterLayer.shades = cut.units;
  clusterLayer.classes = cut.names.map((_, at) => [`${at}: ${nameOf(cut, at)}${shares.get(at) ?? ""}`, clusterColour(at)]);
  drawMap(chart, layer, cut, pitch, { large: true, outlined: chart.matches(":focus-visible") ? [cursor] : selected });
  byId("key").replaceChildren(...keyOf(layer));
}

function showUnit(unit) {
  const shown = layers.filter((layer) => layer.plane || "marked" in layer || layer === layers[menu.selectedIndex]);
  const rows = shown.filter((layer) => layer !== clusterLayer).map((layer) => {
    const level = layer.classes?.[layer.shades[unit]]?.[0];
    const text = layer.texts[unit];
    return tableRow("td", [layer.name, level && text ? `${level}: ${text}` : (!layer.plane && level) || text]);
  });
  const place = `${counted(data.hits[unit])}, drawn in the segment ${nameOf(cut, cut.units[unit])}`;
  byId("unit").replaceChildren(make("div", {}, make("h3", {}, `Unit ${unit} `, note(place)), make("table", {}, ...rows)));
}

function listRows(rows, chosen) {
  const cellsOf = (row) => [row.unit, clusterOf(row), ...row.cells];
  return rowTable(["unit", "segment", ...data.header], rows, cellsOf, (row) => selectUnit(row.unit, row), chosen);
}

// Lists a unit's rows, and then those of the units that touch it. A chosen row comes first.
function selectUnit(unit, chosen) {
  [selected, cursor] = [[unit], unit];
  showMap();
  showUnit(unit);
  const rank = (row) => (row === chosen ? 0 : row.unit === unit ? 1 : 2);
  const rows = held.filter((row) => data.near[unit].includes(row.unit)).sort((a, b) => rank(a) - rank(b));
  const own = Math.min(data.rows[unit].length, MOST_LISTED);
  const part = own < data.hits[unit] ? `${own} of its ` : "";
  const heading = make("h3", {}, `Unit ${unit}: ${part}${counted(data.hits[unit])} `, note("and then rows of the units that touch it"));
  byId("rows").replaceChildren(...(held.length ? [heading, listRows(rows, chosen)] : []));
}

function search() {
  const query = byId("search").value;
  const { found, isSingle } = findRows(data.header.map((_, at) => held.map((row) => row.cells[at])), query);
  const rows = found.map((at) => held[at]);
  const among = held.length < total ? `among the ${counted(held.length)} that this page holds` : "";
  byId("found").replaceChildren(...(query.trim() ? [make("h3", {}, `Found ${counted(rows.length)} `, note(among)), listRows(rows)] : []));
  if (isSingle) return selectUnit(rows[0].unit, rows[0]);
  selected = [...new Set(rows.map((row) => row.unit))];
  byId("rows").replaceChildren();
  return showMap();
}

function plane(layer) {
  const onclick = () => {
    menu.selectedIndex = layers.indexOf(layer);
    showMap();
    menu.focus();
    menu.scrollIntoView();
  };
  const canvas = drawMap(make("canvas", { onclick }), layer, cut, pitchFor(300, 260));
  const verdict = layer.marked === 0 ? note("No unit is coloured: nowhere on the map is this share clearly higher or lower than overall.") : "";
  const heading = make("h3", {}, link(layer.name, onclick), link("save", () => saveMap(layer)));
  return make("figure", {}, heading, canvas, make("div", { className: "key" }, ...keyOf(layer)), verdict);
}

function showNames() {
  for (const own of document.querySelectorAll("[data-segment]")) own.textContent = nameOf(data.cuts[data.fitted], own.dataset.segment);
  byId("heat").replaceChildren(...heatTable(cut));
  byId("profile").replaceChildren(...profileCells(cut).map((cells, at) => tableRow(at ? "td" : "th", cells)));
  showMap();
}

function showCut() {
  cut = data.cuts[slider.value];
  byId("counted").value = cut.names.length;
  const part = cut.clusters.length < cut.names.length ? ` These are the ${cut.clusters.length} largest.` : "";
  const kept = `The findings and the model keep their ${data.cuts[data.fitted].names.length} segments.`;
  byId("origin").textContent = cut === data.cuts[data.fitted] ? data.origin + part : kept;
  byId("clusters").replaceChildren(...segmentTable(cut, showNames));
  byId("planes").replaceChildren(...data.columns.filter((layer) => layer.plane).map(plane));
  byId("differences")?.replaceChildren(...data.differences.map(plane));
  showNames();
  // The listed rows give their segments, which are others now.
  if (byId("search").value) search();
  else if (selected.length) selectUnit(selected[0]);
}

function unitAt(event) {
  const scale = extent[0] / chart.clientWidth;
  return nearestUnit([event.offsetX * scale - MARGIN, event.offsetY * scale - MARGIN]);
}

function moveCursor(event) {
  const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
  if (!step && event.key !== "Enter") return;
  event.preventDefault();
  if (!step) return selectUnit(cursor);
  cursor = nearestUnit(data.centres[cursor].map((at, axis) => at + step[axis]));
  showUnit(cursor);
  return showMap();
}

menu.replaceChildren(...layers.map((layer) => make("option", {}, layer.name)));
// A map with a label opens on it, and on its rate if it has two levels.
if (data.labels.length) menu.selectedIndex = layers.indexOf(data.columns[data.columns[0].classes?.length === 2 ? 1 : 0]);
menu.onchange = showMap;
Object.assign(slider, { max: data.cuts.length - 1, value: data.fitted, oninput: showCut });
chart.style.width = `${pitch * extent[0]}px`;
Object.assign(chart, { onkeydown: moveCursor, onfocus: showMap, onblur: showMap });
chart.onmousemove = (event) => showUnit(unitAt(event));
chart.onclick = (event) => selectUnit(unitAt(event));
byId("search").oninput = search;
byId("save").onclick = () => saveMap(layers[menu.selectedIndex]);
byId("export").onclick = () => saveTable("profile.csv", profileCells(cut, true));
for (const button of document.querySelectorAll("[data-unit]")) {
  button.onclick = () => {
    selectUnit(Number(button.dataset.unit));
    menu.scrollIntoView();
  };
}
offerSaving(() => cut);
showCut();
