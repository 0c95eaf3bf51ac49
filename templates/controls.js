// Brings the blocks of html/controls.html to life. Every figure and word is in the page already.
const FIRST_ROWS = 100;

function dataOf(block) {
  return JSON.parse(block.querySelector("script").textContent);
}

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function startSlider(block) {
  const stops = dataOf(block);
  const input = block.querySelector("input");
  const lines = [...block.querySelectorAll(".counted")];

  function show() {
    const [setting, counts, shares] = stops[input.valueAsNumber];
    block.querySelector("label b").textContent = setting;
    lines.forEach((line, place) => {
      line.querySelector("b").textContent = counts[place];
      line.querySelector("i").style.width = `${100 * shares[place]}%`;
    });
    input.setAttribute("aria-valuetext", [setting, ...lines.map((line) => line.textContent.trim())].join("; "));
  }

  input.addEventListener("input", show);
  show();
  block.hidden = false;
}

function tableRow([names, figures]) {
  const row = document.createElement("tr");
  for (const name of names) {
    row.append(Object.assign(element("th", name), { scope: "row", dir: "auto" }));
  }
  for (const [text, , note] of figures) {
    row.appendChild(element("td", text, "n")).append(element("small", note));
  }
  return row;
}

// Rows without a figure come last, whichever the direction.
function comparing(column, nameCount, direction) {
  if (column < nameCount) {
    const collator = new Intl.Collator(document.documentElement.lang, { numeric: true });
    return ([first], [second]) => direction * collator.compare(first[column], second[column]);
  }
  const keyOf = ([, figures]) => figures[column - nameCount][1];
  return (first, second) =>
    (keyOf(first) === null) - (keyOf(second) === null) || direction * (keyOf(first) - keyOf(second));
}

function startTable(block) {
  const rows = dataOf(block);
  const nameCount = rows[0][0].length;
  const filter = block.querySelector("input");
  const rest = block.querySelector(".rest");
  const headings = [...block.querySelectorAll("thead th")];
  let limit = FIRST_ROWS;

  function show() {
    const wanted = filter.value.trim().toLowerCase();
    const matching = rows.filter(([names]) => names.join(" ").toLowerCase().includes(wanted));
    const body = document.createElement("tbody");
    for (const row of matching.slice(0, limit)) body.append(tableRow(row));
    block.querySelector("tbody").replaceWith(body);
    block.querySelector("[role=status]").hidden = matching.length > 0;
    rest.hidden = matching.length <= limit;
  }

  function sortBy(heading, column) {
    const isRising = heading.getAttribute("aria-sort") !== "ascending";
    for (const other of headings) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", isRising ? "ascending" : "descending");
    rows.sort(comparing(column, nameCount, isRising ? 1 : -1));
    show();
  }

  headings.forEach((heading, column) => {
    heading.classList.toggle("n", column >= nameCount);
    heading.querySelector("button").addEventListener("click", () => sortBy(heading, column));
  });
  filter.addEventListener("input", show);
  rest.addEventListener("click", () => {
    limit = Infinity;
    show();
    block.querySelector(".scroll").focus({ preventScroll: true });
  });
  show();
  block.hidden = false;
}

document.querySelectorAll(".slider").forEach(startSlider);
document.querySelectorAll(".whole").forEach(startTable);
