// The names that a reader types for clusters. They are kept by the number of clusters, and also in
// a copy of the page as it was opened, which is the one that is saved.
const blankPage = document.documentElement.cloneNode(true);
const typedNames = JSON.parse(byId("names").textContent);
const nameOf = (cut, number) => typedNames[cut.names.length]?.[number] || cut.names[number];

function nameBox(cut, number, changed) {
  const oninput = (event) => {
    (typedNames[cut.names.length] ??= {})[number] = event.target.value.trim();
    for (const root of [document, blankPage]) {
      root.querySelector("#names").textContent = JSON.stringify(typedNames).replaceAll("<", "\\u003c");
    }
    changed();
  };
  return make("input", { value: nameOf(cut, number), placeholder: cut.names[number], ariaLabel: `Name of cluster ${number}`, oninput });
}
