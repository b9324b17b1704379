/** A click can remove its button, and leave another under the pointer. The second half of a double click spares that. */

export function startSparingButtons() {
  /** @type {Element | null | undefined} */
  let pressed;
  addEventListener(
    "click",
    (event) => {
      const control = event.target instanceof Element ? event.target.closest("button") : null;
      if (event.detail < 2) pressed = control;
      else if (control && pressed && control !== pressed) event.stopImmediatePropagation();
    },
    true,
  );
}
