// Writes figures as `rounded` and `percent` in formatting.py do, and a test compares the two.
const commas = (count) => count.toLocaleString("en");
const counted = (count, noun = "row") => `${commas(count)} ${noun}${count === 1 ? "" : "s"}`;
const fixed = (value, digits, useGrouping = false) =>
  value.toLocaleString("en", { useGrouping, minimumFractionDigits: digits, maximumFractionDigits: digits, roundingMode: "halfEven" });

function rounded(value, digits = 3) {
  const near = (own) => Number(own.toPrecision(digits));
  const size = Math.abs(near(value));
  for (const [unit, word] of [[1e12, "trillion"], [1e9, "billion"], [1e6, "million"]]) {
    if (unit <= size && size < 1e15) return `${near(value / unit)} ${word}`;
  }
  if (10 ** digits <= size && size < 1e6) return fixed(value, 0, size >= 1e4);
  if (size === 0 || (1e-4 <= size && size < 1e6)) return String(near(value));
  return near(value).toExponential().replace(/e(.)(\d)$/, (_, sign, digit) => `e${sign}0${digit}`);
}

function percent(share) {
  if (share > 0 && share < 0.0005) return "under 0.1%";
  if (share >= 0.9995 && share < 1) return "over 99.9%";
  return `${fixed(100 * share, (share > 0 && share < 0.1) || (share > 0.99 && share < 1) ? 1 : 0)}%`;
}
