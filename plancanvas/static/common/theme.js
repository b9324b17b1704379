/** Applies the chosen theme. This is a classic script in the head, so that it runs before the first paint. */
{
  const chosenTheme = () => {
    try {
      return localStorage.getItem("plancanvas:theme");
    } catch {
      return null; // Storage is switched off.
    }
  };
  const applyTheme = () => {
    document.documentElement.dataset.theme = chosenTheme() ?? "system";
  };
  applyTheme();
  addEventListener("storage", applyTheme);
}
