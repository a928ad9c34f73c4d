// Streamlit adds several entries to the browser's history for one click, and none for another.
// Here the first change of address after a click or a key adds one, and later changes replace it.
if (!window.memlensHistory) {
  window.memlensHistory = true;
  const push = history.pushState.bind(history);
  const replace = history.replaceState.bind(history);
  let acted = false;
  for (const kind of ["pointerdown", "keydown"]) addEventListener(kind, () => (acted = true), true);
  addEventListener("popstate", () => (acted = false), true);
  history.pushState = history.replaceState = (state, title, address) => {
    const isStep = acted && address && new URL(address, location).href !== location.href;
    if (isStep) acted = false;
    (isStep ? push : replace)(state, title, address);
  };
}
