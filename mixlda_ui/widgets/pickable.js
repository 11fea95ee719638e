// Shows HTML that the server has escaped, and reports the `data-pick` of what is clicked or entered.
export default function ({ parentElement, data, setTriggerValue }) {
  const box = parentElement.querySelector(".pickable") ?? parentElement.appendChild(document.createElement("div"));
  box.className = "pickable";
  if (box.shown !== data.html) {
    const focused = box.querySelector("[data-pick]:focus")?.dataset.pick;
    box.innerHTML = box.shown = data.html;
    // A text is one stop for the Tab key, and the arrow keys move among its words.
    const first = box.querySelector(".chosen") ?? box.querySelector("[data-pick]");
    if (first) first.tabIndex = 0;
    // The HTML can change unasked, as when the topics' verdicts arrive, and the keyboard must not lose its place.
    const again = focused && box.querySelector(`[data-pick="${focused}"]`);
    if (again && !again.hasAttribute("tabindex")) again.tabIndex = -1;
    if (again) again.focus({ preventScroll: true });
    showChosen(box);
  }
  box.onclick = box.onkeydown = (event) => {
    const picked = event.target.closest("[data-pick]"), step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (picked && step) {
      const all = [...box.querySelectorAll("[data-pick]")], next = all[all.indexOf(picked) + step];
      if (next && !next.hasAttribute("tabindex")) next.tabIndex = -1;
      next?.focus();
    }
    if (picked && (event.type === "click" || event.key === "Enter" || event.key === " ")) {
      event.preventDefault();
      setTriggerValue("pick", { value: Number(picked.dataset.pick) });
    }
  };
}

// In a tab that is just opening, the text has no size yet, and nothing can be scrolled to.
function showChosen(box) {
  const word = box.querySelector(".chosen");
  if (!word) return;
  const laidOut = new ResizeObserver(() => {
    if (!box.offsetHeight) return;
    laidOut.disconnect();
    word.scrollIntoView({ block: "nearest" });
  });
  laidOut.observe(box);
}
