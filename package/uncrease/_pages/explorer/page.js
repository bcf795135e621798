const [menu, counts, searchBox, lasso] = ["view", "count", "search", "lasso"].map(byId);
const clusterLayer = { name: "clusters", isClusters: true };
const NO_SHADE = 255;
const channelsOf = (colour) => [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
let picture;
let layers;

// The names of the classes or the clusters come first. Those of finer clusters appear with the zoom.
function namesToWrite() {
  const { layer, cut } = view;
  const darker = (colour) => `rgb(${channelsOf(colour).map((part) => Math.round(0.55 * part))})`;
  // While rows are selected, only their groups are named.
  const isNamed = (shades, parents) => {
    const own = view.rows && new Set([...new Set(view.rows.map((row) => shades[row]))].map((shade) => parents?.[shade] ?? shade));
    return (_, at) => !own?.size || own.has(at);
  };
  // Classes that are mixed in the picture have no place of their own to write a name on.
  if (layer.classes?.length > 8 && layer.is_separate) {
    return layer.classes.map(([text, colour], at) => ({ text, anchor: layer.anchors[at], colour: darker(colour), isMain: true })).filter(isNamed(layer.shades));
  }
  const texts = new Set();
  const namesOf = (own, depth) => own.anchors.map((anchor, at) => {
    const colour = depth ? "#475365" : layer.isClusters ? darker(own.colours[at]) : "#1b2430";
    return { text: nameOf(own, at), anchor, colour, isMain: !depth, fromZoom: depth && 1.9 ** depth };
  }).filter(isNamed(data.finest, own.parents));
  const names = data.cuts.slice(data.cuts.indexOf(cut)).flatMap((own, depth) => (own.names.length > 1 ? namesOf(own, depth) : []));
  return names.filter(({ text }) => !texts.has(text) && texts.add(text));
}

function showColours() {
  const { layer, cut } = view;
  Object.assign(clusterLayer, { classes: cut.names.map((_, at) => [nameOf(cut, at), cut.colours[at]]), sizes: cut.sizes });
  const colours = layer.isClusters
    ? cut.parents.map((parent) => cut.colours[parent])
    : Array.from({ length: NO_SHADE + 1 }, (_, shade) => colourOf(layer, shade < (layer.classes ?? data.ramps[layer.ramp]).length ? shade : -1));
  picture.palette = Uint8Array.from(colours.flatMap(channelsOf));
  Object.assign(picture, { shades: layer.isClusters ? data.finest : layer.shades, names: namesToWrite() });
  const confused = [layer, ...layers].find((own) => own.confused?.length);
  byId("confused").replaceChildren(...(confused ? confusedPanel(confused, confused === layer ? 5 : 2) : []));
  byId("key").replaceChildren(...keyPanel(layer));
  picture.redraw();
}

function colourBy(layer) {
  [view.layer, menu.selectedIndex] = [layer, layers.indexOf(layer)];
  showColours();
}

// Without `parts`, the overview returns. The focus must not be lost with the button that had it.
function showChosen(parts, rows, links = null) {
  const hadFocus = ["side", "rows"].some((id) => byId(id).contains(document.activeElement));
  [byId("chosen").hidden, byId("overview").hidden] = [!parts, !!parts];
  byId("chosen").replaceChildren(...(parts ?? []));
  byId("side").scrollTop = 0;
  view.rows = rows;
  Object.assign(picture, { links, names: namesToWrite(), selected: rows && new Uint8Array(data.x.length) });
  for (const row of rows ?? []) picture.selected[row] = 1;
  picture.redraw();
  if (hadFocus) byId(parts ? "clear" : "misleads").focus({ preventScroll: true });
}

function clear() {
  searchBox.value = "";
  showChosen(null, null);
  showRows([], "");
}

function select(rows, title = "Selection") {
  showChosen([make("h2", {}, title), ...selectionPanel(rows)], rows);
  showRows(rows, title);
}

function selectClass(layer, at) {
  if (layer.isClusters) selectCluster(at);
  else select(rowsWhere((row) => layer.shades[row] === at), `${layer.name}: ${layer.classes[at][0]}`);
}

function selectCluster(number) {
  const [{ cut }, rows] = [view, rowsWhere((row) => clusterOf(row) === number)];
  const heading = make("p", { className: "note" }, swatch(cut.colours[number]), `Cluster ${number} of ${cut.names.length}. You can type over its name.`);
  const renamed = () => {
    showColours();
    showRows(rows, nameOf(cut, number));
  };
  showChosen([heading, nameBox(cut, number, renamed), ...selectionPanel(rows, cut.traits[number])], rows);
  showRows(rows, nameOf(cut, number));
}

function openRow(row) {
  if (!data.n_held) return selectCluster(clusterOf(row));
  const [slot, width] = [view.slots[row], data.neighbors.length / data.n_held];
  const others = slot < 0 ? [] : [...data.neighbors.subarray(slot * width, (slot + 1) * width)];
  return showChosen(rowPanel(row, others), view.rows, { row, others });
}

function search() {
  if (!searchBox.value.trim()) return clear();
  const columns = listedFields().filter((field) => field.texts || data.n_held <= 20000);
  for (const field of columns) field.searched ??= field.texts ?? Array.from(data.held, (row) => cellOf(field, row));
  const { found, isSingle } = findRows(columns.map((field) => field.searched), searchBox.value);
  const among = data.n_held < data.x.length ? ` among the ${commas(data.n_held)} that this page holds` : "";
  select(found.map((slot) => data.held[slot]), `Found ${counted(found.length)}${among}`);
  return isSingle && openRow(data.held[found[0]]);
}

// A row that can be read is preferred to one whose cells the page does not hold.
function rowAt(place, pixels) {
  const row = data.n_held ? picture.nearest(...place, pixels, data.held) : -1;
  return row >= 0 || data.n_held === data.x.length ? row : picture.nearest(...place, pixels);
}

function pointAt(place) {
  const [row, tip] = [place ? rowAt(place, 12) : -1, byId("tip")];
  tip.hidden = row < 0;
  if (row !== picture.hovered) picture.redraw(false, false);
  picture.hovered = row;
  if (row < 0) return;
  tip.replaceChildren(...(data.n_held ? [make("div", {}, titleOf(row)), note(contextOf(row))] : [contextOf(row)]));
  const [[x, y], [width, height]] = [place, picture.size];
  const top = y + 16 + tip.offsetHeight > height ? y - 12 - tip.offsetHeight : y + 16;
  Object.assign(tip.style, { left: "0px", top: `${top}px` });
  tip.style.left = `${Math.max(0, Math.min(x + 12, width - tip.offsetWidth))}px`;
}

function connectControls() {
  const options = (texts) => texts.map((text) => make("option", {}, text));
  menu.replaceChildren(...options(layers.map(({ name }) => name)));
  menu.onchange = () => colourBy(layers[menu.selectedIndex]);
  counts.replaceChildren(...options(data.cuts.map(({ names }) => commas(names.length))));
  counts.selectedIndex = data.first;
  counts.onchange = () => {
    view.cut = data.cuts[counts.selectedIndex];
    clear();
    showColours();
  };
  let typing;
  searchBox.oninput = () => {
    clearTimeout(typing);
    typing = setTimeout(search, 150);
  };
  lasso.onclick = () => { lasso.ariaPressed = lasso.ariaPressed !== "true"; };
  byId("in-view").onclick = () => select(picture.inside([[0, 0], [picture.size[0], 0], picture.size, [0, picture.size[1]]]));
  byId("zoom-in").onclick = () => picture.zoomBy(2);
  byId("zoom-out").onclick = () => picture.zoomBy(0.5);
  byId("fit").onclick = () => picture.fit();
  byId("misleads").onclick = () => colourBy(layers.at(-1));
  byId("save").onclick = () => savePicture(picture.snapshot(), view.layer, !view.layer.isClusters && !(view.layer.classes?.length > 30));
  addEventListener("keydown", (event) => event.key === "Escape" && clear());
  const open = (place, pixels) => (rowAt(place, pixels) < 0 ? clear() : openRow(rowAt(place, pixels)));
  listen(picture, { point: pointAt, open, select, isLassoing: () => lasso.ariaPressed === "true" });
  offerSaving(() => view.cut);
}

unpack(data).then(() => {
  view.slots = new Int32Array(data.x.length).fill(-1);
  // Each held row is given as its distance from the one before.
  for (let slot = 0; slot < data.n_held; slot++) view.slots[(data.held[slot] += data.held[slot - 1] ?? 0)] = slot;
  [layers, view.cut] = [[clusterLayer, ...data.layers], data.cuts[data.first]];
  picture = new Picture(byId("chart"), data.x, data.y);
  connectControls();
  colourBy(data.layers.find(({ name }) => name === data.label) ?? clusterLayer);
  clear();
  byId("status").hidden = true;
});
