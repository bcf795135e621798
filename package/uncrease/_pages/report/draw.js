// Draws a layer of the map on a canvas. Places are measured in the distance between two units.
const MARGIN = 0.7;
const extent = [0, 1].map((axis) => Math.max(...data.centres.map((c) => c[axis])) + 2 * MARGIN);
const pitchFor = (width, height) => Math.min(width / extent[0], height / extent[1]);
const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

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
  Object.assign(pen, { font: `13px ${FONT}`, textAlign: "center", textBaseline: "middle" });
  for (const own of cut.clusters.flatMap(({ number }) => largePatches(cut, number))) {
    const number = cut.units[own[0]];
    const middle = [0, 1].map((axis) => own.reduce((sum, u) => sum + data.centres[u][axis], 0) / own.length);
    const [x, y] = data.centres[nearestUnit(middle, own)].map((at) => (at + MARGIN) * pitch);
    // A name that is wider than its patch would hide the others, so the key has to give it.
    const room = Math.max(...own.map((u) => data.centres[u][0])) - Math.min(...own.map((u) => data.centres[u][0])) + 1;
    const text = pen.measureText(nameOf(cut, number)).width < room * pitch ? nameOf(cut, number) : String(number);
    const half = pen.measureText(text).width / 2 + 6;
    const inside = Math.max(half + 1, Math.min(x, extent[0] * pitch - half - 1));
    pen.beginPath();
    pen.roundRect(inside - half, y - 10, 2 * half, 20, 10);
    pen.fillStyle = "white";
    pen.fill();
    stroke(pen, "black", 1);
    pen.fillStyle = "black";
    pen.fillText(text, inside, y + 1);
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
    pen.fillStyle = colourOf(layer, layer.shades[unit]);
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
