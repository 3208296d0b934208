// Draws each [data-figure]. Plotly is several megabytes, so it loads beside the page instead of holding it up.
const plotlyLoaded = new Promise((resolve, reject) => {
  const script = document.createElement("script");
  Object.assign(script, { src: document.currentScript.dataset.plotly, onload: resolve, onerror: reject });
  document.head.append(script);
});

async function draw(chart) {
  try {
    await plotlyLoaded;
  } catch {
    chart.textContent = "The chart could not be loaded. Reload the page to try again.";
    return;
  }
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
