// Turns the mouse, fingers and keys into moves of the picture, and into the calls in `actions`.
const CLICK = 5; // pixels that a pointer may move and still click

function listen(picture, actions) {
  const { canvas } = picture;
  const pointers = new Map();
  const placeOf = (event) => [event.offsetX, event.offsetY];
  let travelled = 0;

  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, placeOf(event));
    travelled = pointers.size > 1 ? Infinity : 0;
    picture.outline = pointers.size === 1 && (event.shiftKey || actions.isLassoing()) ? [placeOf(event)] : [];
    actions.point(null);
  };
  canvas.onpointermove = (event) => {
    const [now, before] = [placeOf(event), pointers.get(event.pointerId)];
    if (!before) return actions.point(now);
    const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
    const from = (place, origin) => Math.hypot(place[0] - origin[0], place[1] - origin[1]);
    pointers.set(event.pointerId, now);
    travelled += from(now, before);
    if (other) return picture.zoomBy(from(now, other) / (from(before, other) || 1), other);
    if (!picture.outline.length) return picture.moveBy(now[0] - before[0], now[1] - before[1]);
    picture.outline.push(now);
    return picture.redraw(false, false);
  };
  canvas.onpointerup = canvas.onpointercancel = (event) => {
    const { outline } = picture;
    picture.outline = [];
    if (!pointers.delete(event.pointerId) || event.type === "pointercancel") return;
    if (travelled < CLICK) actions.open(placeOf(event), event.pointerType === "touch" ? 24 : 12);
    else if (outline.length) actions.select(picture.inside(outline));
  };
  canvas.onpointerleave = () => actions.point(null);
  canvas.onfocus = canvas.onblur = () => picture.redraw(false, false);
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    picture.zoomBy(2 ** (-event.deltaY / (event.deltaMode ? 10 : 300)), placeOf(event));
  }, { passive: false });

  const keys = {
    ArrowLeft: () => picture.moveBy(40, 0),
    ArrowRight: () => picture.moveBy(-40, 0),
    ArrowUp: () => picture.moveBy(0, 40),
    ArrowDown: () => picture.moveBy(0, -40),
    "+": () => picture.zoomBy(2),
    "=": () => picture.zoomBy(2),
    "-": () => picture.zoomBy(0.5),
    0: () => picture.fit(),
    Enter: () => actions.open(picture.size.map((side) => side / 2), Infinity),
  };
  canvas.onkeydown = (event) => {
    if (!keys[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    keys[event.key]();
  };
}
