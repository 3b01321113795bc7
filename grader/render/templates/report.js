"use strict";
const PAGE = 100;
const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

/* A long table keeps its rows here, and only those on show in the page. */
class Rows {
  constructor(table) {
    this.body = table.tBodies[0];
    this.all = [...this.body.rows];
    this.wanted = () => true;
    this.limit = Infinity;
    this.told = () => {};
  }

  show() {
    const found = this.all.filter(this.wanted);
    const shown = document.createDocumentFragment();
    this.body.replaceChildren();
    for (const row of found.slice(0, this.limit)) shown.append(row);
    this.body.append(shown);
    this.told(found);
  }

  /* A cell with no value goes last, whichever way the rest are sorted. */
  sort(heading) {
    const sign = heading.ariaSort === "ascending" ? -1 : 1;
    const compare = heading.matches(".number") ? (a, b) => a - b : collator.compare;
    const keyed = this.all.map((row) => {
      const cell = row.cells[heading.cellIndex];
      return [cell.dataset.value ?? cell.textContent.trim(), row];
    });
    keyed.sort(([a], [b]) => (a === "") - (b === "") || sign * compare(a, b));
    this.all = keyed.map(([, row]) => row);
    for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    this.show();
  }
}

function sortable(table) {
  const rows = new Rows(table);
  for (const heading of table.querySelectorAll("thead th:not(.unsorted)")) {
    const button = Object.assign(document.createElement("button"), { type: "button", textContent: heading.textContent });
    button.addEventListener("click", () => rows.sort(heading));
    heading.replaceChildren(button);
  }
  return rows;
}

function searchable(section, rows) {
  const [search, status, group, more, count, emails] = ["search", "status", "section", "more", "count", "emails"].map((id) =>
    section.querySelector(`#list-${id}`),
  );
  const texts = new Map(rows.all.map((row) => [row, folded([row.dataset.email, ...[...row.cells].slice(0, group ? 4 : 3).map((cell) => cell.textContent)].join(" "))]));
  const show = (limit) => {
    rows.limit = limit;
    rows.show();
  };
  const filter = () => {
    const words = folded(search.value).split(/[\s,]+/);
    rows.wanted = (row) =>
      (!status.value || row.dataset.status === status.value) &&
      (!group?.selectedIndex || row.dataset.section === group.value) &&
      words.every((word) => texts.get(row).includes(word));
    show(PAGE);
  };
  rows.told = (found) => {
    const first = found.length > rows.limit ? `The first ${rows.limit} of ` : "";
    const size = rows.all.length.toLocaleString("en");
    count.textContent = first + (found.length < rows.all.length ? `${found.length.toLocaleString("en")} found among ${size}.` : `${size} in all.`);
    more.hidden = !first;
    emails.value = found.map((row) => row.dataset.email).filter(Boolean).join(", ");
    emails.parentNode.hidden = !emails.value;
  };
  for (const control of [search, status, group]) control?.addEventListener("input", filter);
  more.addEventListener("click", () => {
    const next = rows.limit;
    show(Infinity);
    const cell = rows.body.rows[next].cells[0];
    cell.tabIndex = -1;
    cell.focus();
  });
  for (const link of document.querySelectorAll("a[href='#students']")) {
    link.addEventListener("click", () => {
      search.value = "";
      status.value = link.dataset.status ?? "";
      if (group) group.selectedIndex = [...group.options].findLastIndex((it, at) => !at || it.value === link.dataset.section);
      filter();
    });
  }
  let before = PAGE;
  addEventListener("beforeprint", () => {
    before = rows.limit;
    show(Infinity);
  });
  addEventListener("afterprint", () => show(before));
  section.querySelector("search").hidden = false;
  filter();
}

for (const table of document.querySelectorAll("table.sortable")) {
  const rows = sortable(table);
  const section = table.closest("#students");
  if (section) searchable(section, rows);
}
