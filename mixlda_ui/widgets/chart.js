// Draws a Plotly figure in place, so that live charts neither blink nor lose their zoom.
// Figures are laid out dark on white, as they are saved; shell.css gives the page's copy the theme's colours.
const INK = "#31333f", RULE = "rgba(136,136,136,0.25)", CLEAR = "rgba(0,0,0,0)";
const AXIS = { gridcolor: RULE, linecolor: RULE, ticklabelstandoff: 4, title: { font: { size: 13 } } };
const TEMPLATE = { layout: {
  font: { color: INK, size: 13, family: "'Source Sans', 'Source Sans Pro', Arial, sans-serif" },
  title: { font: { size: 15, weight: 600 } },
  paper_bgcolor: CLEAR, plot_bgcolor: CLEAR, xaxis: AXIS, yaxis: AXIS,
} };
const READING_MS = 1000;
const CONFIG = { displayModeBar: false, showSendToCloud: false, showTips: false };

function loadPlotly(source) {
  return (window.mixldaPlotly ??= new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: source });
    script.onload = () => resolve(window.Plotly);
    script.onerror = () => { delete window.mixldaPlotly; reject(); };
    document.head.append(script);
  }));
}

// Plotly takes about a second to start, which is better spent before the first chart is asked for.
function loadWhileReading(source) {
  setTimeout(() => loadPlotly(source).catch(() => {}), READING_MS);
}

function build(parent) {
  const frame = parent.appendChild(document.createElement("div"));
  frame.className = "mixlda-chart";
  frame.innerHTML = '<div class="saves"></div><div class="plot" role="img"></div>';
  const plot = frame.lastChild;
  for (const format of ["png", "svg"]) {
    const button = frame.firstChild.appendChild(document.createElement("button"));
    button.textContent = format.toUpperCase();
    button.title = `Save this figure as ${format.toUpperCase()}`;
    button.onclick = () => window.Plotly.downloadImage(
      { data: plot.data, layout: { ...plot.layout, paper_bgcolor: "#fff", font: { family: "Arial, sans-serif" } } },
      { format, filename: plot.dataset.name, width: Math.max(plot.clientWidth, 700), height: plot.clientHeight,
        scale: format === "png" ? 3 : 1 });
  }
  new ResizeObserver(() => plot.data && plot.clientWidth && window.Plotly.Plots.resize(plot)).observe(frame);
  return plot;
}

export default function ({ parentElement, data, setTriggerValue }) {
  if (data.early) return loadWhileReading(data.plotly);
  const plot = parentElement.querySelector(".plot") ?? build(parentElement);
  const { layout, data: traces } = structuredClone(data.figure);
  plot.dataset.name = data.name;
  plot.style.height = `${layout.height}px`;
  plot.setAttribute("aria-label", data.description);
  loadPlotly(data.plotly).then(async (Plotly) => {
    await Plotly.react(plot, traces, { ...layout, template: TEMPLATE, uirevision: layout.title.text }, CONFIG);
    plot.removeAllListeners("plotly_click");
    plot.on("plotly_click", ({ points: [point] }) => {
      if (point.customdata === undefined) return;
      setTriggerValue("pick", { value: point.customdata });
      // What a click opens appears under the chart, often below the fold.
      setTimeout(() => plot.parentElement.scrollIntoView({ behavior: "smooth" }), 700);
    });
  });
  return () => setTimeout(() => plot.isConnected || window.Plotly?.purge(plot));
}
