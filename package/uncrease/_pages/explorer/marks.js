// What marks a selection, beside the other rows. `inside` has a 1 for each held row that is selected.
const MOST_MARKS = 8;
const LEAST_MARKED = 3; // rows

// The score beyond which chance gets in few of so many tests, by the bound on a Gaussian's tail.
const leastScore = (tests) => Math.sqrt(2 * Math.log((2 * tests) / data.marks.false_alarms));

// The root of the G statistic, which stays cautious when counts are small.
function scoreOfShares(some, of, others, ofOthers) {
  const share = (some + others) / (of + ofOthers);
  const part = (count, expected) => (count ? count * Math.log(count / expected) : 0);
  const side = (count, all) => part(count, all * share) + part(all - count, all * (1 - share));
  return Math.sqrt(2 * Math.max(0, side(some, of) + side(others, ofOthers)));
}

function written(field, value, digits) {
  if (field.form === "date") return new Date(1000 * value).toISOString().slice(0, 16).replace("T", " ");
  return field.form === "duration" ? `${rounded(value / 3600, digits)} hours` : field.pattern.replace("{}", () => rounded(value, digits));
}

function levelMark(field, inside, tests) {
  const counts = [0, 1].map(() => new Float64Array(field.levels.length));
  field.values.forEach((level, at) => level >= 0 && counts[inside[at]][level]++);
  const [others, own] = counts.map((each) => each.reduce((a, b) => a + b));
  const marks = field.levels.map((level, at) => {
    const [ours, theirs, whole] = [counts[1][at] / own, counts[0][at] / others, (counts[0][at] + counts[1][at]) / (own + others)];
    const isClear = scoreOfShares(counts[1][at], own, counts[0][at], others) > leastScore(tests);
    const text = `${/^\d/.test(level) ? "is " : ""}${level} in ${percent(ours)}, against ${percent(theirs)}`;
    return { text, known: own, effect: isClear ? (ours - theirs) / Math.sqrt(whole * (1 - whole)) : 0 };
  });
  return marks.reduce((a, b) => (b.effect > a.effect ? b : a));
}

function numberMark(field, inside, tests) {
  const [counts, sums] = [[0, 0], [0, 0]];
  field.values.forEach((value, at) => {
    if (Number.isNaN(value)) return;
    counts[inside[at]]++;
    sums[inside[at]] += value;
  });
  const [theirs, ours] = sums.map((sum, side) => sum / counts[side]);
  const [count, mean] = [counts[0] + counts[1], (sums[0] + sums[1]) / (counts[0] + counts[1])];
  const spread = Math.sqrt(field.values.reduce((sum, value) => sum + ((value - mean) ** 2 || 0), 0) / count);
  const effect = Math.abs(ours - theirs) / spread;
  if (!(effect / Math.sqrt(1 / counts[0] + 1 / counts[1]) > leastScore(tests))) return { effect: 0 };
  const digits = Array.from({ length: 13 }, (_, more) => 3 + more).find((own) => written(field, ours, own) !== written(field, theirs, own));
  return { effect, known: counts[1], text: `${ours > theirs ? "high" : "low"}: ${written(field, ours, digits)}, against ${written(field, theirs, digits)}` };
}

function columnMarks(inside, count) {
  const fields = data.fields.filter((field) => field.values);
  const tests = fields.reduce((sum, field) => sum + (field.levels?.length ?? 1), 0);
  return fields
    .map((field) => ({ field, ...(field.levels ? levelMark : numberMark)(field, inside, tests) }))
    .filter(({ effect, known }) => effect >= data.marks.least_effect && known >= Math.max(LEAST_MARKED, count / 2))
    .sort((a, b) => b.effect - a.effect)
    .slice(0, MOST_MARKS)
    .map(({ field, text, known }) => [field.name, text + (known < 0.9 * count ? ` (${commas(known)} of ${commas(count)} known)` : "")]);
}

// Gives the words, and the pairs of adjacent words, as `terms_of` in words.py does.
const WORD = new RegExp(data.words.pattern, "g");
const COMMON_WORDS = new Set(data.words.common);
function termsOf(text) {
  const words = (text.toLowerCase().replaceAll("’", "'").match(WORD) ?? []).map((word) => (COMMON_WORDS.has(word) || /^\d+$/.test(word) ? "" : word));
  const terms = new Set(words.filter((word) => word.length > 1));
  words.forEach((word, at) => word && words[at + 1] && terms.add(`${word} ${words[at + 1]}`));
  return terms;
}

function countTerms(texts) {
  const counts = new Map();
  for (const text of texts) for (const term of termsOf(text)) counts.set(term, (counts.get(term) ?? 0) + 1);
  return counts;
}

let allTerms;
function wordMarks(inside, count) {
  const { texts } = data.fields[0];
  const [others, stems] = [texts.length - count, new Set()];
  allTerms ??= countTerms(texts);
  const isNew = ({ term }) => {
    const own = term.split(" ").map((word) => word.replace(/'?s$/, "").slice(0, data.words.stem));
    return !own.some((stem) => stems.has(stem)) && own.every((stem) => stems.add(stem));
  };
  return [...countTerms(texts.filter((_, at) => inside[at]))]
    .map(([term, some]) => ({ term, some, rest: allTerms.get(term) - some }))
    .filter(({ some, rest }) => some >= LEAST_MARKED && some / count > rest / others)
    .map((mark) => ({ ...mark, score: scoreOfShares(mark.some, count, mark.rest, others) }))
    .filter(({ score }) => score > leastScore(allTerms.size))
    .sort((a, b) => b.score - a.score || b.term.length - a.term.length)
    .filter(isNew)
    .slice(0, MOST_MARKS)
    .map(({ term, some, rest }) => [term, `in ${percent(some / count)}, against ${percent(rest / others)}`]);
}
