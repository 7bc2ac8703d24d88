// Finds, filters and sorts the overview's students. Without it, the page lists them all.
"use strict";

(() => {
  const host = document.querySelector(".students");
  const body = host.querySelector("tbody");
  const students = [...body.rows].map((row) => ({
    row,
    name: row.cells[0].textContent.toLowerCase(),
    points: [...row.querySelectorAll("[data-points]")].map((cell) => Number(cell.dataset.points)),
    // "2 days late" is "late", and "3 unanswered" is "unanswered".
    tags: new Set([...row.querySelectorAll(".chip")].map((chip) => chip.textContent.replace(/^\d.* /, ""))),
  }));
  const tags = ["all", ...[...new Set(students.flatMap((student) => [...student.tags]))].sort()];
  const has = (student, tag) => tag === "all" || student.tags.has(tag);
  const filters = make("div");
  // With autocomplete, a browser refills the box after Back and does not tell the script.
  const search = make("input", {type: "search", autocomplete: "off", placeholder: "Find a name or an id", "aria-label": "Find a name or an id", oninput: () => show()});
  let chosen = 0;

  function show() {
    const wanted = search.value.trim().toLowerCase();
    const found = students.filter((student) => student.name.includes(wanted));
    for (const student of students) {
      student.row.hidden = !student.name.includes(wanted) || !has(student, tags[chosen]);
    }
    const labels = tags.map((tag) => `${tag} (${found.filter((student) => has(student, tag)).length})`);
    redraw(filters, choices(labels, chosen, (index) => {
      chosen = index;
      show();
    }));
  }

  const headings = [...host.querySelectorAll("th")];
  function sortBy(column) {
    const sign = headings[column].getAttribute("aria-sort") === "ascending" ? -1 : 1;
    for (const heading of headings) heading.removeAttribute("aria-sort");
    headings[column].setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    students.sort((a, b) => sign * (column === 0
      ? a.name.localeCompare(b.name, undefined, {numeric: true})
      : a.points[column - 1] - b.points[column - 1]));
    body.replaceChildren(...students.map((student) => student.row));
  }
  headings.forEach((heading, column) =>
    heading.replaceChildren(make("button", {type: "button", onclick: () => sortBy(column)}, heading.textContent)));

  host.prepend(search, filters);
  show();
})();
