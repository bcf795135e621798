// Draws the points, the names and a row's neighbours. Points are added up pixel by pixel, so that
// each pixel has the mean colour of its rows, whatever their order.
const SLOW_FRAME = 20; // milliseconds; a picture that takes longer is only shifted while it moves
const MOST_NAMES = 90;
const MOST_ZOOM = 2000;

class Picture {
  constructor(canvas, xs, ys) {
    Object.assign(this, { canvas, xs, ys, dots: make("canvas"), cost: 0, names: [], outline: [], links: null, hovered: -1 });
    this.extent = [xs, ys].map((own) => own.reduce((a, b) => Math.max(a, b), 1));
    this.fit();
    new ResizeObserver(() => this.redraw()).observe(canvas);
  }

  get size() { return [this.canvas.clientWidth, this.canvas.clientHeight]; }
  get scale() { return this.zoom * Math.min(...this.size.map((side, axis) => Math.max(side - 60, 10) / this.extent[axis])); }
  toScreen(x, y) { const { scale, size } = this; return [x, y].map((at, axis) => (at - this.centre[axis]) * scale + size[axis] / 2); }
  toData(x, y) { const { scale, size } = this; return [x, y].map((at, axis) => (at - size[axis] / 2) / scale + this.centre[axis]); }
  placeOf(row) { return this.toScreen(this.xs[row], this.ys[row]); }

  fit() {
    [this.centre, this.zoom] = [this.extent.map((side) => side / 2), 1];
    this.redraw(true);
  }

  moveBy(dx, dy) {
    this.centre = this.toData(this.size[0] / 2 - dx, this.size[1] / 2 - dy);
    this.redraw(true);
  }

  zoomBy(factor, [x, y] = this.size.map((side) => side / 2)) {
    const fixed = this.toData(x, y);
    this.zoom = Math.min(MOST_ZOOM, Math.max(0.5, this.zoom * factor));
    const [nowX, nowY] = this.toScreen(...fixed);
    this.moveBy(x - nowX, y - nowY);
  }

  // Gives the nearest of the rows, or of all rows, or -1 if none is within so many pixels.
  nearest(x, y, pixels, rows) {
    const [{ xs, ys }, [atX, atY]] = [this, this.toData(x, y)];
    let [best, least] = [-1, (pixels / this.scale) ** 2];
    for (let at = 0; at < (rows ?? xs).length; at++) {
      const row = rows ? rows[at] : at;
      const square = (xs[row] - atX) ** 2 + (ys[row] - atY) ** 2;
      if (square < least) [best, least] = [row, square];
    }
    return best;
  }

  // Lists the rows within an outline on the screen, by filling it on a canvas.
  inside(outline) {
    const [{ xs, ys, scale }, [width, height], [left, top]] = [this, this.size, this.toData(0, 0)];
    const pen = make("canvas", { width, height }).getContext("2d");
    for (const corner of outline) pen.lineTo(...corner);
    pen.fill();
    const [filled, rows] = [pen.getImageData(0, 0, width, height).data, []];
    for (let row = 0; row < xs.length; row++) {
      const x = Math.floor((xs[row] - left) * scale);
      const y = Math.floor((ys[row] - top) * scale);
      if (x >= 0 && x < width && y >= 0 && y < height && filled[4 * (y * width + x) + 3] > 127) rows.push(row);
    }
    return rows;
  }

  // The pixels that a dot covers, each with its weight. Dots grow as fewer rows are in view.
  stamp(density, width) {
    const inView = this.xs.length / this.zoom;
    const radius = density * Math.min(4.5, Math.max(0.5, (0.2 * Math.sqrt(this.size[0] * this.size[1])) / Math.sqrt(inView)));
    const [reach, offsets, weights] = [Math.ceil(radius - 0.5), [], []];
    for (let y = -reach; y <= reach; y++) {
      for (let x = -reach; x <= reach; x++) {
        const weight = Math.min(1, radius + 0.5 - Math.hypot(x, y));
        if (weight <= 0) continue;
        offsets.push(5 * (y * width + x));
        weights.push(weight);
      }
    }
    const covered = (inView * weights.reduce((a, b) => a + b)) / (this.size[0] * this.size[1] * density ** 2);
    return { reach, offsets: Int32Array.from(offsets), weights: Float32Array.from(weights), opacity: Math.min(1.6, 0.6 / covered) };
  }

  // Each pixel sums red, green, blue and weight for the selected rows, and weight for the others.
  drawDots(density) {
    const { xs, ys, shades, palette, selected } = this;
    const [width, height] = this.size.map((side) => Math.max(1, Math.round(side * density)));
    const [scale, [left, top]] = [this.scale * density, this.toData(0, 0)];
    const { reach, offsets, weights, opacity } = this.stamp(density, width);
    if (this.sums?.length === 5 * width * height) this.sums.fill(0);
    else this.sums = new Float32Array(5 * width * height);
    const { sums } = this;
    for (let row = 0; row < xs.length; row++) {
      const x = Math.floor((xs[row] - left) * scale);
      const y = Math.floor((ys[row] - top) * scale);
      if (x < reach || y < reach || x >= width - reach || y >= height - reach) continue;
      const middle = 5 * (y * width + x);
      const colour = 3 * shades[row];
      const isPale = selected && !selected[row];
      for (let part = 0; part < offsets.length; part++) {
        const at = middle + offsets[part];
        const weight = weights[part];
        if (isPale) {
          sums[at + 4] += weight;
          continue;
        }
        sums[at] += weight * palette[colour];
        sums[at + 1] += weight * palette[colour + 1];
        sums[at + 2] += weight * palette[colour + 2];
        sums[at + 3] += weight;
      }
    }
    const image = new ImageData(width, height);
    const pixels = image.data;
    const strength = selected ? Math.max(opacity, 1.2) : Math.max(opacity, 0.45);
    for (let at = 0, pixel = 0; at < sums.length; at += 5, pixel += 4) {
      const weight = sums[at + 3];
      if (weight === 0 && sums[at + 4] === 0) continue;
      const alpha = 1 - 1 / (1 + strength * weight) ** 2;
      const ground = 255 - 40 * Math.min(1, sums[at + 4]);
      for (let part = 0; part < 3; part++) pixels[pixel + part] = ground + alpha * (sums[at + part] / (weight || 1) - ground);
      pixels[pixel + 3] = 255;
    }
    Object.assign(this.dots, { width, height }).getContext("2d").putImageData(image, 0, 0);
    this.drawn = [this.toData(0, 0), this.toData(...this.size)];
  }

  // `names` are in the order of their importance. One that would cover another is left out.
  drawNames(pen) {
    const [taken, [width, height], scale, [left, top]] = [[], this.size, this.scale, this.toData(0, 0)];
    Object.assign(pen, { textAlign: "center", textBaseline: "middle", lineJoin: "round", lineWidth: 3.5, strokeStyle: "#ffffffe6" });
    this.written = [];
    for (const name of this.names) {
      const [x, y] = [(name.anchor[0] - left) * scale, (name.anchor[1] - top) * scale];
      if (taken.length === MOST_NAMES) break;
      if (this.zoom < name.fromZoom || x < 0 || y < 0 || x > width || y > height) continue;
      pen.font = `${name.isMain ? 600 : 400} ${name.isMain && width > 500 ? 12 : 11}px ${FONT}`;
      name.lines ??= wrapped(name.text);
      const [halfWidth, halfHeight] = [Math.max(...name.lines.map((line) => pen.measureText(line).width)) / 2 + 4, 6.5 * name.lines.length + 2];
      const isFree = ([atX, atY]) => atY > halfHeight && atY < height - halfHeight
        && taken.every(([a, b, w, h]) => Math.abs(a - atX) > w + halfWidth || Math.abs(b - atY) > h + halfHeight);
      const [atX, atY] = [[0, -1], [0, 1], [1, 0], [-1, 0], [0.7, -1], [-0.7, 1], [0, 0]]
        .map(([dx, dy]) => [Math.max(halfWidth, Math.min(x + dx * (halfWidth + 5), width - halfWidth)), y + dy * (halfHeight + 5)])
        .find(isFree) ?? [];
      if (atX === undefined) continue;
      taken.push([atX, atY, halfWidth, halfHeight]);
      this.written.push(name.text);
      pen.fillStyle = name.colour;
      name.lines.forEach((line, at) => {
        const place = [line, atX, atY + 13 * (at - (name.lines.length - 1) / 2)];
        pen.strokeText(...place);
        pen.fillText(...place);
      });
    }
  }

  drawMarks(pen) {
    const ring = (row, radius) => {
      pen.beginPath();
      pen.arc(...this.placeOf(row), radius, 0, 2 * Math.PI);
      pen.stroke();
    };
    Object.assign(pen, { strokeStyle: "#1b2430", lineWidth: 1, fillStyle: "#2563c922" });
    for (const other of this.links?.others ?? []) {
      ring(other, 4);
      pen.beginPath();
      for (const row of [this.links.row, other]) pen.lineTo(...this.placeOf(row));
      pen.stroke();
    }
    pen.lineWidth = 2;
    for (const row of [this.hovered, this.links?.row ?? -1]) if (row >= 0) ring(row, 7);
    pen.beginPath();
    for (const corner of this.outline) pen.lineTo(...corner);
    pen.fill();
    if (this.canvas.matches(":focus-visible")) pen.roundRect(this.size[0] / 2 - 10, this.size[1] / 2 - 10, 20, 20, 10);
    pen.strokeStyle = "#2563c9";
    pen.stroke();
  }

  paint(canvas, density) {
    [canvas.width, canvas.height] = this.size.map((side) => Math.round(side * density));
    const pen = canvas.getContext("2d");
    const [[left, top], [right, bottom]] = this.drawn.map((corner) => this.toScreen(...corner));
    pen.scale(density, density);
    pen.drawImage(this.dots, left, top, right - left, bottom - top);
    this.drawNames(pen);
    this.drawMarks(pen);
    return canvas;
  }

  // Paints in the next frame. `dots` says whether the points themselves have changed.
  redraw(isMoving = false, dots = true) {
    if (dots) clearTimeout(this.settling);
    if (dots && isMoving && this.cost > SLOW_FRAME) this.settling = setTimeout(() => this.redraw(), 150);
    else this.isStale ||= dots;
    this.frame ??= requestAnimationFrame(() => {
      const [start, density] = [performance.now(), Math.min(2, devicePixelRatio)];
      if (this.isStale) {
        this.drawDots(density);
        this.cost = performance.now() - start;
      }
      [this.frame, this.isStale] = [null, false];
      this.paint(this.canvas, density);
    });
  }

  snapshot() {
    this.drawDots(2);
    return this.paint(make("canvas"), 2);
  }
}

// Breaks a name into at most three short lines.
function wrapped(text) {
  const lines = [""];
  for (const word of text.split(/(?<=[ _])/)) {
    if (lines.at(-1) && lines.at(-1).length + word.trim().length > 20) lines.push("");
    lines[lines.length - 1] += word;
  }
  return lines.slice(0, 3).map((line, at) => line.trim().slice(0, 28) + (line.length > 29 || (at === 2 && lines.length > 3) ? "…" : ""));
}
