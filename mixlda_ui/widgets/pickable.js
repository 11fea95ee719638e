// Shows HTML that the server has escaped, and reports the `data-pick` of what is clicked or entered.
export default function ({ parentElement, data, setTriggerValue }) {
  const box = parentElement.querySelector(".pickable") ?? parentElement.appendChild(document.createElement("div"));
  box.className = "pickable";
  if (box.shown !== data.html) {
    box.innerHTML = box.shown = data.html;
    requestAnimationFrame(() => showChosen(box));
  }
  box.onclick = box.onkeydown = (event) => {
    const picked = event.target.closest("[data-pick]");
    if (picked && (event.type === "click" || event.key === "Enter" || event.key === " ")) {
      event.preventDefault();
      setTriggerValue("pick", { value: Number(picked.dataset.pick) });
    }
  };
}

// Scrolls the frame around the text, and not the page, if the chosen word is out of sight.
function showChosen(box) {
  const word = box.querySelector(".chosen")?.getBoundingClientRect();
  let frame = box.parentElement;
  while (frame && getComputedStyle(frame).overflowY !== "auto") frame = frame.parentElement;
  if (!word || !frame) return;
  const { top, bottom } = frame.getBoundingClientRect();
  if (word.top < top || word.bottom > bottom) frame.scrollTop += word.top - (top + bottom) / 2;
}
