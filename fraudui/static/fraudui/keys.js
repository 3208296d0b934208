// A key presses the first usable [data-key] that names it, or focuses it if it takes text.
// Other scripts hear the key first, as a "shortcut" event that they can cancel.
const TYPED_IN = "textarea, select, input:not([type=checkbox], [type=radio])";
const keysAreOn = () => localStorage.getItem("keys") !== "off";

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.isComposing) return;
  if (key === "Enter" && target.matches("[data-enter-sends]") && !event.shiftKey) {
    event.preventDefault();
    return target.form.requestSubmit();
  }
  const altGraph = event.getModifierState?.("AltGraph");
  if (((event.ctrlKey || event.altKey) && !altGraph) || event.metaKey || document.querySelector("dialog[open]")) return;
  if (target.matches(TYPED_IN)) return key === "Escape" && target.blur();
  if (!keysAreOn()) return;
  if (!document.dispatchEvent(new CustomEvent("shortcut", { detail: key, cancelable: true }))) return event.preventDefault();

  // A key that is held down must not work its way through the queue.
  const control = [...document.querySelectorAll("[data-key]")].find((each) => each.dataset.key === key && each.getClientRects().length);
  if (!control || event.repeat) return;
  event.preventDefault();
  if (control.matches("input")) control.focus();
  if (control.matches(TYPED_IN)) control.select();
  else control.click();
});

document.addEventListener("click", ({ target }) => {
  document.getElementById(target.closest("[data-opens]")?.dataset.opens)?.showModal();
  target.closest("[data-closes]")?.closest("dialog").close();
});

const keysSwitch = document.getElementById("keys-on");
if (keysSwitch) {
  keysSwitch.checked = keysAreOn();
  keysSwitch.addEventListener("change", () => localStorage.setItem("keys", keysSwitch.checked ? "on" : "off"));
}
