// Replaces each part that packing.py has packed by its content.
async function inflated({ packed, bytes }) {
  const text = atob(bytes);
  const compressed = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) compressed[at] = text.charCodeAt(at);
  const content = new Response(new Blob([compressed]).stream().pipeThrough(new DecompressionStream("deflate")));
  if (packed === "JSON") return content.json();
  const planes = new Uint8Array(await content.arrayBuffer());
  const Kind = globalThis[`${packed}Array`];
  const [width, woven] = [Kind.BYTES_PER_ELEMENT, new Uint8Array(planes.length)];
  const count = planes.length / width;
  for (let plane = 0; plane < width; plane++) {
    for (let at = 0; at < count; at++) woven[at * width + plane] = planes[plane * count + at];
  }
  return new Kind(woven.buffer);
}

async function unpack(part) {
  await Promise.all(Object.entries(part).map(async ([key, value]) => {
    if (value?.packed) part[key] = await inflated(value);
    else if (value && typeof value === "object") await unpack(value);
  }));
}
