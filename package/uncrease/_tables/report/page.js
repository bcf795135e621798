"use strict";
// The table's text enters the page through append() alone, which never reads it as markup.
const data = JSON.parse(document.getElementById("data").textContent);
const layers = [...data.views, ...data.planes];
const menu = document.getElementById("view");
let source;

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const swatch = (colour) => make("i", { className: "swatch", style: `background:${colour}` });
const textOf = (layer, unit) => layer.texts[layer.codes[unit]];
const tableRow = (tag, cells) => make("tr", {}, ...cells.map((cell) => make(tag, {}, cell)));

function keyOf(layer) {
  const classes = layer.classes.map(([name, colour]) => make("span", {}, swatch(colour), name));
  if (!layer.ramp) return classes;
  const style = `background:linear-gradient(to right,${layer.ramp})`;
  const [low, high] = layer.ends.map((end) => make("span", {}, end));
  return [low, make("i", { className: "ramp", style }), high, ...classes];
}

function showLayer(index) {
  const layer = layers[index];
  menu.selectedIndex = index;
  source.data = {
    ...source.data,
    colour: layer.colours.map((colour) => `#${colour}`),
    text: data.hits.map((_, unit) => textOf(layer, unit)),
  };
  document.getElementById("key").replaceChildren(...keyOf(layer));
}

window.showProfile = (unit) => {
  if (unit === undefined) return;
  const place = `row ${Math.floor(unit / data.width)}, column ${unit % data.width}`;
  const rows = layers.map((layer) =>
    tableRow("td", [layer.name, make("span", {}, swatch(`#${layer.colours[unit]}`), textOf(layer, unit))]),
  );
  const heading = make("h3", {}, `Unit ${unit} `, make("span", { className: "note" }, place));
  document.getElementById("profile").replaceChildren(make("div", {}, heading, make("table", {}, ...rows)));
};

window.showRows = (unit) => {
  const section = document.getElementById("rows");
  section.replaceChildren();
  if (unit === undefined) return;
  const rows = data.rows[unit];
  const hits = data.hits[unit];
  const part = rows.length < hits ? `the first ${rows.length} of ` : "";
  section.append(make("h3", {}, `Unit ${unit}: ${part}${hits.toLocaleString("en")} row${hits === 1 ? "" : "s"}`));
  const table = make("table", {}, tableRow("th", data.header), ...rows.map((row) => tableRow("td", row)));
  if (rows.length) section.append(make("div", { className: "scroll" }, table));
  window.showProfile(unit);
};

function plane(layer) {
  const [width, height] = [0, 1].map((axis) => Math.max(...data.centres.map((c) => c[axis])) + 1.2);
  const pitch = 520 / Math.max(width, height);
  const canvas = make("canvas", { width: pitch * width, height: pitch * height });
  const pen = canvas.getContext("2d");
  pen.scale(pitch, pitch);
  pen.lineWidth = 1 / pitch;
  data.centres.forEach(([x, y], unit) => {
    pen.beginPath();
    for (const [dx, dy] of data.outline) pen.lineTo(x + dx + 0.6, y + dy + 0.6);
    pen.closePath();
    pen.fillStyle = pen.strokeStyle = `#${layer.colours[unit]}`;
    pen.fill();
    pen.stroke();
  });
  const onclick = () => {
    showLayer(layers.indexOf(layer));
    document.getElementById("map").scrollIntoView();
  };
  const key = make("div", { className: "key" }, ...keyOf(layer));
  return make("figure", { onclick }, make("h3", {}, layer.name), canvas, key);
}

menu.append(...layers.map((layer) => make("option", {}, layer.name)));
document.getElementById("planes").append(...data.planes.map(plane));
Bokeh.embed.embed_item(data.chart).then(() => {
  source = Bokeh.documents[0].get_model_by_name("units");
  menu.onchange = () => showLayer(menu.selectedIndex);
  for (const link of document.querySelectorAll("[data-unit]")) {
    link.onclick = () => {
      source.selected.indices = [Number(link.dataset.unit)];
    };
  }
  showLayer(0);
});
