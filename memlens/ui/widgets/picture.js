// Shows the markup that picture.py built, and reports a click on one of its buttons.
export default function ({ data, parentElement, setTriggerValue }) {
  let root = parentElement.querySelector(".ml-picture");
  if (!root) {
    root = parentElement.appendChild(document.createElement("div"));
    root.className = "ml-picture";
  }
  root.onclick = (event) => {
    const button = event.target.closest("button");
    if (button) setTriggerValue("click", JSON.parse(button.value));
  };
  if (root.markup === data.markup) return;
  // The picture is replaced after each click, and must keep its scroll and the keyboard's place.
  const focused = root.contains(document.activeElement) && document.activeElement.value;
  const { scrollTop = 0, scrollLeft = 0 } = root.querySelector(".ml-scroll") ?? {};
  root.innerHTML = root.markup = data.markup;
  root.querySelector(".ml-scroll")?.scrollTo(scrollLeft, scrollTop);
  const again = [...root.querySelectorAll("button")].find((button) => button.value === focused);
  again?.focus({ preventScroll: true });
}
