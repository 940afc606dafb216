// The filter, the links to checks, and the live release's age.
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
document.documentElement.classList.add("js");

const form = document.getElementById("filter");
const openAtFirst = all(".table[open]");

function applyFilter() {
  const chosen = new FormData(form);
  const words = chosen.get("text").toLowerCase().split(/\s+/).filter(Boolean);
  const status = chosen.get("status");
  const critical = chosen.has("critical");
  for (const check of all(".check")) {
    const text = check.dataset.text.toLowerCase();
    check.hidden = !(
      words.every((word) => text.includes(word)) &&
      (!status || check.dataset.status === status) &&
      (!critical || "critical" in check.dataset)
    );
  }
  for (const table of all(".table")) {
    table.hidden = all(".check", table).every((check) => check.hidden);
    table.open = Boolean(words.length || status || critical) || openAtFirst.includes(table);
  }
  document.getElementById("no-match").hidden = all(".table").some((table) => !table.hidden);
}

function reveal(hash) {
  const check = document.getElementById(hash.slice(1));
  if (!check?.matches(".check")) return;
  form.reset();
  applyFilter();
  check.open = check.closest(".table").open = true;
  check.scrollIntoView();
}

form?.addEventListener("input", applyFilter);
form?.addEventListener("submit", (event) => event.preventDefault());
for (const link of all("#attention a")) link.addEventListener("click", () => reveal(link.hash));
reveal(location.hash);

// The page may be read long after it was written.
for (const time of all("time")) {
  const seconds = (Date.now() - Date.parse(time.dateTime)) / 1000;
  const [unit, length] = Object.entries({ day: 86400, hour: 3600, minute: 60 }).find((u) => seconds >= u[1]) ?? [];
  const number = Math.floor(seconds / length);
  if (unit) time.textContent = `${number.toLocaleString("en")} ${unit}${number === 1 ? "" : "s"} old`;
}
