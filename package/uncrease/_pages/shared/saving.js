// Saves tables, pictures, names and the page itself.

function download(name, blob) {
  make("a", { href: URL.createObjectURL(blob), download: name }).click();
}

// An apostrophe keeps a spreadsheet from running text as a formula.
function csvField(value) {
  const text = String(value);
  const isFormula = /^[=+\-@\t\r]/.test(text) && !/^-[\d.,]+(e[+-]?\d+)?%?$/.test(text);
  return `"${isFormula ? "'" : ""}${text.replaceAll('"', '""')}"`;
}

function saveTable(name, lines) {
  const text = lines.map((cells) => `${cells.map(csvField).join(",")}\r\n`).join("");
  download(name, new Blob(["\ufeff", text], { type: "text/csv" }));
}

function offerSaving(presentCut) {
  const savePage = () => download(`${document.title}.html`, new Blob(["<!DOCTYPE html>\n", blankPage.outerHTML], { type: "text/html" }));
  byId("save-page").onclick = savePage;
  // A browser's own command may save the file as it was opened, without the names.
  addEventListener("keydown", (event) => {
    if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    savePage();
  });
  byId("save-names").onclick = () => {
    const cut = presentCut();
    saveTable("names.csv", [["cluster", "name"], ...cut.names.map((_, number) => [number, nameOf(cut, number)])]);
  };
}

// Saves a picture that stands alone: under its title, with the key on its right. It has two dots a pixel.
function savePicture(picture, layer, withKey = true) {
  const entries = !withKey ? [] : layer.ramp ? layer.ticks.map((tick) => [tick]).reverse() : layer.classes;
  const [left, step] = [picture.width / 2 + 30, layer.ramp ? 100 : 24];
  const canvas = document.createElement("canvas");
  const pen = canvas.getContext("2d");
  pen.font = `15px ${FONT}`;
  canvas.width = 2 * (left + Math.max(0, ...entries.map(([name]) => 45 + pen.measureText(name).width)));
  canvas.height = 2 * (60 + Math.max(picture.height / 2, entries.length * step));
  pen.fillStyle = "white";
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.drawImage(picture, 20, 90);
  pen.scale(2, 2);
  Object.assign(pen, { font: `bold 18px ${FONT}`, fillStyle: "black", textBaseline: "middle" });
  pen.fillText(`${document.title}: ${layer.name}`, 14, 24, canvas.width / 2 - 28);
  pen.font = `15px ${FONT}`;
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
  canvas.toBlob((blob) => download(`${layer.name}.png`, blob));
}
