const PREVIEW_BYTES = 2 ** 20;
// Any other kind of file makes sense only as a whole.
const LINES = /\.(csv|tsv|txt|log|jsonl|ndjson)$/i;

for (const zone of document.querySelectorAll(".drop")) {
  const input = zone.querySelector("input");
  zone.addEventListener("dragover", (event) => {
    event.preventDefault();
    zone.classList.add("over");
  });
  zone.addEventListener("dragleave", () => zone.classList.remove("over"));
  zone.addEventListener("drop", (event) => {
    event.preventDefault();
    zone.classList.remove("over");
    if (!event.dataTransfer.files.length) return;
    const first = new DataTransfer();
    first.items.add(event.dataTransfer.files[0]);
    input.files = first.files;
    input.dispatchEvent(new Event("change", { bubbles: true }));
  });
}

const preview = document.getElementById("preview");
const form = preview?.closest("form");
if (form) keepChoices();
if (form?.elements.file) sendFile(form.elements.file);

// A preview draws the choices again, so one that was asked for before the latest change would undo it.
function keepChoices() {
  let isStale = false;
  form.addEventListener("change", () => (isStale = true), { capture: true });
  form.addEventListener("htmx:beforeSend", () => (isStale = false));
  form.addEventListener("htmx:beforeSwap", ({ detail }) => (detail.shouldSwap &&= !isStale));
  form.addEventListener("submit", () => (form.inert = true));
  form.addEventListener("htmx:afterRequest", ({ detail }) => {
    if (detail.elt === form && !detail.xhr.getResponseHeader("HX-Redirect")) form.inert = false;
  });
}

function sendFile(input) {
  input.addEventListener("change", () => {
    form.classList.toggle("chosen", input.files.length > 0);
    tell("Reading the file…", "info");
  });
  form.addEventListener("htmx:configRequest", (event) => {
    const { elt, formData } = event.detail;
    const [file] = input.files;
    if (file?.size > Number(input.dataset.limit)) {
      event.preventDefault();
      form.inert = false;
      tell(input.dataset.tooLarge, "error");
    } else if (elt === preview && file?.size > PREVIEW_BYTES && LINES.test(file.name)) {
      formData.set("file", file.slice(0, PREVIEW_BYTES), file.name);
      formData.set("cut", "1");
    }
  });
  form.addEventListener("htmx:xhr:progress", ({ detail }) => {
    Object.assign(document.getElementById("sending"), { max: detail.total || 1, value: detail.loaded });
  });
}

function tell(text, kind) {
  const notice = Object.assign(document.createElement("p"), { className: `notice ${kind}`, textContent: text });
  notice.role = "status";
  preview.replaceChildren(notice);
}
