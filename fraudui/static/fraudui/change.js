// The one dialog behind every [data-change] button, for a case or for the queue's selection.
document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-change]");
  if (!button) return;
  const dialog = document.getElementById("change");
  const form = dialog.querySelector("form");
  const { change: action, title } = button.dataset;
  const cases = new FormData(form).getAll("cases");
  const words = title.replace("{}", cases.length === 1 ? `case ${cases[0]}` : `${cases.length} cases`);
  const { note } = form.elements;

  form.elements.action.value = action;
  document.getElementById("change-title").textContent = words;
  document.getElementById("change-button").textContent = button.dataset.confirm ?? words;
  for (const part of form.querySelectorAll("[data-for]")) {
    part.hidden = part.disabled = !part.dataset.for.split(" ").includes(action);
  }
  note.required = cases.length > 1 || ["note", "legit"].includes(action);
  note.placeholder = note.required ? "" : "Optional";
  note.labels[0].textContent = action === "note" ? "Note" : "Reason";
  dialog.showModal();
  (form.querySelector("fieldset:enabled select") ?? note).focus();
});

// Enter in a closed list would do nothing, and a second Enter must not send the form again.
for (const form of document.querySelectorAll("form[method=post]")) {
  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !event.target.matches("select")) return;
    event.preventDefault();
    form.requestSubmit();
  });
  form.addEventListener("submit", (event) => {
    if (form.ariaBusy) event.preventDefault();
    form.ariaBusy = "true";
  });
  addEventListener("pageshow", () => (form.ariaBusy = null));
}
