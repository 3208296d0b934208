// The queue's cursor, selection and filters.
const rows = [...document.querySelectorAll(".queue tbody tr")];
const boxOf = (row) => row.querySelector("[name=cases]");
const picked = () => rows.filter((row) => boxOf(row).checked);
let current;

function moveTo(row) {
  current?.classList.remove("current");
  current = row;
  current?.classList.add("current");
}

function showSelection() {
  if (!rows.length) return;
  const count = picked().length;
  document.getElementById("bulk").hidden = !count;
  document.getElementById("picked").textContent = `${count} selected`;
  Object.assign(document.getElementById("pick-all"), { checked: count === rows.length, indeterminate: count > 0 && count < rows.length });
}

function pick(chosen, checked) {
  for (const row of chosen) boxOf(row).checked = checked;
  showSelection();
}

document.addEventListener("shortcut", (event) => {
  const key = event.detail;
  if (!rows.length) return;
  if (key === "j" || key === "k") {
    const place = current ? rows.indexOf(current) + (key === "j" ? 1 : -1) : 0;
    (rows[place] ?? current).querySelector("a.open").focus();
    event.preventDefault();
  } else if (key === "x" && current) {
    pick([current], !boxOf(current).checked);
  } else if (current && !picked().length && document.querySelector(`#bulk [data-change][data-key="${CSS.escape(key)}"]`)) {
    // With nothing selected, an action is for the row under the cursor, and cancelling it leaves nothing selected.
    pick([current], true);
    const row = current;
    document.getElementById("change").addEventListener("close", () => pick([row], false), { once: true });
  }
});

for (const row of rows) row.addEventListener("focusin", () => moveTo(row));
document.querySelector(".queue")?.addEventListener("change", ({ target }) => {
  if (target.id === "pick-all") pick(rows, target.checked);
  showSelection();
});
document.getElementById("pick-none")?.addEventListener("click", () => pick(rows, false));

// Showing the new cases loads the page again. The selection and the cursor come along.
document.getElementById("news").addEventListener("click", () => {
  const [cursor, ...selection] = [current, ...picked()].map((row) => row && boxOf(row).value);
  sessionStorage.setItem("queue", JSON.stringify({ cursor, selection }));
});
addEventListener("pageshow", () => {
  const { cursor, selection = [] } = JSON.parse(sessionStorage.getItem("queue") ?? "{}");
  sessionStorage.removeItem("queue");
  pick(rows.filter((row) => selection.includes(boxOf(row).value)), true);
  rows.find((row) => boxOf(row).value === cursor)?.querySelector("a.open").focus();
});

const filters = document.getElementById("filters");
filters?.addEventListener("change", () => filters.requestSubmit());
filters?.addEventListener("formdata", ({ formData }) => {
  for (const [name, value] of [...formData]) if (!value) formData.delete(name);
});
