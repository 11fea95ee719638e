// Shows HTML that the server has escaped, and reports the `data-pick` of what is clicked or entered.
export default function ({ parentElement, data, setTriggerValue }) {
  const box = parentElement.querySelector(".pickable") ?? parentElement.appendChild(document.createElement("div"));
  box.className = "pickable";
  if (box.shown !== data.html) box.innerHTML = box.shown = data.html;
  box.onclick = box.onkeydown = (event) => {
    const picked = event.target.closest("[data-pick]");
    if (picked && (event.type === "click" || event.key === "Enter")) {
      setTriggerValue("pick", { value: Number(picked.dataset.pick) });
    }
  };
}
