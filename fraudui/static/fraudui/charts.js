// Draws each [data-figure]. Plotly is several megabytes, so it loads once there is something to draw.
const plotlyAddress = document.currentScript.dataset.plotly;
let plotlyLoaded;

const loadPlotly = () =>
  new Promise((onload, onerror) => {
    document.head.append(Object.assign(document.createElement("script"), { src: plotlyAddress, onload, onerror }));
  });

async function draw(chart) {
  try {
    await (plotlyLoaded ??= loadPlotly());
  } catch {
    chart.textContent = "The chart could not be loaded. Reload the page to try again.";
    return;
  }
  if (!chart.isConnected) return;
  const style = getComputedStyle(chart);
  const themed = (key, value) => (key.endsWith("color") ? style.getPropertyValue(value).trim() : value);
  const { data, layout } = JSON.parse(chart.dataset.figure, themed);
  layout.font.family = style.fontFamily;
  // In a narrow chart, the legend takes several lines.
  if (chart.clientWidth < 560 && data.length > 2) layout.height += 70;
  chart.style.height = `${layout.height}px`;
  await Plotly.react(chart, data, layout, { displayModeBar: false, responsive: true, showTips: false });
  chart.dispatchEvent(new Event("chart:drawn", { bubbles: true }));
}

const drawAll = (root) => root.querySelectorAll("[data-figure]").forEach(draw);

drawAll(document);
document.addEventListener("htmx:afterSettle", ({ target }) => drawAll(target));
document.addEventListener("htmx:beforeCleanupElement", ({ target }) => target.dataset?.figure && window.Plotly?.purge(target));
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => drawAll(document));
