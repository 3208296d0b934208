// The verdict's form, and what the charts do to the page.
const form = document.getElementById("verdict");
const timeline = () => document.querySelector("#timeline .js-plotly-plot");
const isLabelling = () => Boolean(form?.querySelector(".period").getClientRects().length);

// While a period is being chosen it is outlined on the timeline, and a drag sets it instead of zooming.
function showPeriod() {
  const chart = timeline();
  document.body.classList.toggle("labelling", isLabelling());
  if (!chart || !form) return;
  const [x0, x1] = [form.elements.start.value, form.elements.end.value];
  const color = getComputedStyle(chart).getPropertyValue("--text");
  const outline = { name: "period", type: "rect", x0, x1, yref: "paper", y0: 0, y1: 1, line: { color, width: 1.5, dash: "dot" } };
  const shapes = [...(chart.layout.shapes ?? []).filter(({ name }) => name !== "period"), ...(isLabelling() && x0 && x1 ? [outline] : [])];
  Plotly.update(chart, { selectedpoints: null }, { shapes, selections: [], selectdirection: "h", dragmode: isLabelling() ? "select" : "zoom" });
}

function takePeriod(selected) {
  if (!selected?.range) return;
  const [start, end] = selected.range.x.map((time) => (time + "0000-00-00 00:00:00".slice(time.length)).slice(0, 19).replace(" ", "T")).sort();
  form.elements.start.value = start;
  form.elements.end.value = end;
  form.elements.end.dispatchEvent(new Event("change", { bubbles: true }));
  form.querySelector(".primary").focus({ preventScroll: true });
}

function follow({ points: [{ customdata: link }] }) {
  if (!link) return;
  if (link.target) htmx.ajax("GET", link.address, { target: `#${link.target}`, swap: "innerHTML show:top" });
  else location.assign(link.address);
}

document.addEventListener("chart:drawn", ({ target: chart }) => {
  const [name, handler] = chart === timeline() ? ["plotly_selected", takePeriod] : ["plotly_click", follow];
  chart.removeAllListeners(name);
  chart.on(name, handler);
  if (chart === timeline()) showPeriod();
  // Where the graph does not fit, its new side matters most.
  if (chart.matches(".wide")) chart.parentElement.scrollLeft = chart.layout.xaxis.range[1] > 3 ? 260 : 360;
});

function showListed() {
  const all = document.getElementById("block-all");
  if (!all) return;
  const boxes = [...form.querySelectorAll("[name=block]")];
  all.checked = boxes.every((box) => box.checked === box.hasAttribute("data-suggested"));
  all.indeterminate = !all.checked && boxes.some((box) => box.checked);
}

document.addEventListener("change", ({ target }) => {
  if (!form || target.form !== form) return;
  const { holder, kind, loss } = form.elements;
  if (target.dataset.holder) [holder.value, kind.value] = [target.dataset.holder, ""];
  if (target.id === "block-all") {
    for (const box of form.querySelectorAll("[name=block]")) box.checked = target.checked && box.hasAttribute("data-suggested");
    form.querySelector("details").open = target.checked;
  }
  if (loss && ["start", "end", "exceptions"].includes(target.name)) loss.placeholder = "The period's total";
  if (["verdict", "start", "end"].includes(target.name)) showPeriod();
  showListed();
});
showListed();

// A campaign's exception is a hidden field until the row of its account has loaded.
document.addEventListener("htmx:afterSettle", () => {
  for (const hidden of document.querySelectorAll("[type=hidden][name=exceptions]")) {
    const box = document.querySelector(`[type=checkbox][name=exceptions][value="${CSS.escape(hidden.value)}"]`);
    if (!box) continue;
    box.checked = true;
    hidden.remove();
  }
});

// Enter confirms a verdict once one is chosen, wherever the focus is, unless it has a meaning there.
document.addEventListener("shortcut", (event) => {
  if (event.detail !== "Enter" || !form || document.activeElement.matches("a, button, summary")) return;
  event.preventDefault();
  if (form.querySelector(".primary").getClientRects().length) form.requestSubmit();
});
document.addEventListener("unfolded", showPeriod);
document.addEventListener("unfolded", ({ target }) => target === form && form.querySelector("[type=radio]").focus());
document.getElementById("print")?.addEventListener("click", () => print());
