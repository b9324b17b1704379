/** A click can remove its button and leave another under the pointer. This keeps a double click from pressing both. */

export function startDoubleClickGuard() {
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
