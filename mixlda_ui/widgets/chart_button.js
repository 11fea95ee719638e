// A button that reports a chart of this page as SVG, dark on white as it is saved.
export default function ({ parentElement, data, setTriggerValue }) {
  const button = parentElement.querySelector("button") ?? parentElement.appendChild(document.createElement("button"));
  button.className = "chart-button";
  button.textContent = data.label;
  button.onclick = async () => {
    const plot = document.querySelector(`.plot[data-name="${data.name}"]`);
    while (plot.isConnected && !plot.querySelector(".main-svg")) await new Promise(requestAnimationFrame);
    const layout = { ...plot.layout, paper_bgcolor: "#fff", font: { family: "Arial, sans-serif" } };
    const size = { width: Math.min(Math.max(plot.clientWidth, 700), 1000), height: plot.clientHeight };
    const value = await window.Plotly.toImage({ data: plot.data, layout }, { format: "svg", imageDataOnly: true, ...size });
    setTriggerValue("pick", { value });
  };
}
