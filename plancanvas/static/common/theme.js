/** A classic script in the head, so that the chosen theme is set before the first paint. */
{
  const applyTheme = () => {
    document.documentElement.dataset.theme = localStorage.getItem("plancanvas:theme") ?? "system";
  };
  applyTheme();
  addEventListener("storage", applyTheme);
}
