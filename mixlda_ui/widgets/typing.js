// Streamlit reports a text area only when it is left or confirmed. This confirms it whenever the typing pauses.
export default function ({ data }) {
  let timer;
  const confirm = (area) => area.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", ctrlKey: true, bubbles: true }));
  const typed = ({ target, isComposing }) => {
    if (!target.matches(`.st-key-${data.container} textarea`)) return;
    clearTimeout(timer);
    if (!isComposing) timer = setTimeout(confirm, data.pause, target);
  };
  const events = ["input", "compositionend"];
  events.forEach((name) => document.addEventListener(name, typed));
  return () => events.forEach((name) => document.removeEventListener(name, typed));
}
