"use strict";
// Draws a layer of the map on a canvas. Places are measured in the distance between two units.
const data = JSON.parse(document.getElementById("data").textContent);
const MARGIN = 0.7;
const NO_FIGURE = "#e3e3e3";
const extent = [0, 1].map((axis) => Math.max(...data.centres.map((c) => c[axis])) + 2 * MARGIN);
const pitchFor = (width, height) => Math.min(width / extent[0], height / extent[1]);
const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

function colourOf(layer, unit) {
  const shade = layer.shades[unit];
  if (shade < 0) return NO_FIGURE;
  return layer.ramp ? data.ramps[layer.ramp][shade] : layer.classes[shade][1];
}

function nearestUnit(place, among = [...data.centres.keys()]) {
  return among.reduce((a, b) => (apart(data.centres[b], place) < apart(data.centres[a], place) ? b : a));
}

function traceUnit(pen, unit) {
  const [x, y] = data.centres[unit];
  pen.beginPath();
  for (const [dx, dy] of data.outline) pen.lineTo(x + dx, y + dy);
  pen.closePath();
}

function stroke(pen, colour, pixels) {
  pen.strokeStyle = colour;
  pen.lineWidth = (2 * pixels) / pen.getTransform().a;
  pen.stroke();
}

function traceBorders(pen, clusters) {
  const half = apart(data.outline[0], data.outline[1]) / 2;
  pen.beginPath();
  data.near.forEach((others, a) => {
    for (const b of others.filter((other) => clusters[other] > clusters[a])) {
      const [[ax, ay], [bx, by]] = [data.centres[a], data.centres[b]];
      const [x, y, dx, dy] = [(ax + bx) / 2, (ay + by) / 2, (by - ay) * half, (ax - bx) * half];
      pen.moveTo(x - dx, y - dy);
      pen.lineTo(x + dx, y + dy);
    }
  });
}

function traceCrosses(pen, size) {
  pen.beginPath();
  for (const [x, y] of data.centres.filter((_, unit) => !data.hits[unit])) {
    for (const side of [-size, size]) {
      pen.moveTo(x - size, y - side);
      pen.lineTo(x + size, y + side);
    }
  }
}

// Returns the patches of touching units that show a cluster, without those far smaller than its largest.
function largePatches(cut, number) {
  const left = new Set([...cut.units.keys()].filter((unit) => cut.units[unit] === number));
  const patches = [];
  for (const first of left) {
    const patch = [first];
    left.delete(first);
    for (const unit of patch) patch.push(...data.near[unit].filter((other) => left.delete(other)));
    patches.push(patch);
  }
  const largest = Math.max(...patches.map((patch) => patch.length));
  return patches.filter((patch) => 4 * patch.length > largest);
}

function drawNames(pen, cut, pitch) {
  pen.setTransform(2, 0, 0, 2, 0, 0);
  Object.assign(pen, { font: "14px system-ui, sans-serif", textAlign: "center", textBaseline: "middle" });
  for (const own of cut.clusters.flatMap(({ number }) => largePatches(cut, number))) {
    const number = cut.units[own[0]];
    const middle = [0, 1].map((axis) => own.reduce((sum, u) => sum + data.centres[u][axis], 0) / own.length);
    const [x, y] = data.centres[nearestUnit(middle, own)].map((at) => (at + MARGIN) * pitch);
    const half = pen.measureText(cut.names[number]).width / 2 + 6;
    const inside = Math.max(half + 1, Math.min(x, extent[0] * pitch - half - 1));
    pen.beginPath();
    pen.roundRect(inside - half, y - 10, 2 * half, 20, 10);
    pen.fillStyle = "white";
    pen.fill();
    stroke(pen, "black", 1);
    pen.fillStyle = "black";
    pen.fillText(cut.names[number], inside, y + 1);
  }
}

// The canvas has two dots for each pixel of the page. A large map has crosses and names.
function drawMap(canvas, layer, cut, pitch, { large = false, outlined = [] } = {}) {
  [canvas.width, canvas.height] = extent.map((side) => Math.ceil(2 * pitch * side));
  const pen = canvas.getContext("2d");
  pen.scale(2 * pitch, 2 * pitch);
  pen.translate(MARGIN, MARGIN);
  pen.lineCap = pen.lineJoin = "round";
  for (const unit of data.centres.keys()) {
    traceUnit(pen, unit);
    pen.fillStyle = colourOf(layer, unit);
    pen.fill();
    stroke(pen, large ? "white" : pen.fillStyle, 0.5);
  }
  traceBorders(pen, cut.units);
  stroke(pen, "black", large ? 2 : 1);
  if (!large) return canvas;
  traceCrosses(pen, Math.min(0.14, 4 / pitch));
  stroke(pen, "white", 2.5);
  stroke(pen, "#444444", 1);
  for (const unit of outlined) {
    traceUnit(pen, unit);
    stroke(pen, "white", 6);
    stroke(pen, "#d7191c", 3);
  }
  drawNames(pen, cut, pitch);
  return canvas;
}

// Returns a picture that stands alone: the map under its title, with the key on its right.
function poster(layer, cut, outlined) {
  const map = drawMap(document.createElement("canvas"), layer, cut, pitchFor(700, 560), { large: true, outlined });
  const entries = layer.ramp ? layer.ticks.map((tick) => [tick]).reverse() : layer.classes;
  const [left, step] = [map.width / 2 + 30, layer.ramp ? 100 : 24];
  const canvas = document.createElement("canvas");
  const pen = canvas.getContext("2d");
  pen.font = "15px system-ui, sans-serif";
  canvas.width = 2 * (left + 45 + Math.max(0, ...entries.map(([name]) => pen.measureText(name).width)));
  canvas.height = 2 * (60 + Math.max(map.height / 2, entries.length * step));
  pen.fillStyle = "white";
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.drawImage(map, 20, 90);
  pen.scale(2, 2);
  Object.assign(pen, { font: "bold 18px system-ui, sans-serif", fillStyle: "black", textBaseline: "middle" });
  pen.fillText(`${document.title}: ${layer.name}`, 14, 24, canvas.width / 2 - 28);
  pen.font = "15px system-ui, sans-serif";
  entries.forEach(([name, colour], at) => {
    pen.fillStyle = "black";
    pen.fillText(name, left + 24, 65 + at * step);
    pen.fillStyle = colour ?? "white";
    pen.fillRect(left, 57 + at * step, 16, 16);
  });
  data.ramps[layer.ramp]?.forEach((colour, at, all) => {
    pen.fillStyle = colour;
    pen.fillRect(left, 65 + 2 * step * (1 - (at + 1) / all.length), 16, (2 * step) / all.length + 0.5);
  });
  return canvas;
}
