// Decides which keys and clicks reach the page.

/** After a click on these, the page moves or a dialog goes, so a second would land elsewhere. */
const MOVES_THE_PAGE = ".moves, .lessons, .notices, dialog :is(.primary, .choices, header)";
const DOUBLE_TAP = { ms: 400, pixels: 12 };
const TURN_KEYS = ["ArrowLeft", "ArrowRight"];

/**
 * Passes on the keys that the focused element has no use for.
 * @param {(key: string) => boolean} onKey Returns whether it used the key.
 */
export function listenToInput(onKey) {
  document.addEventListener("keydown", (event) => {
    const target = /** @type {Element} */ (event.target);
    const { key, shiftKey } = event;
    if (event.defaultPrevented || event.altKey || document.querySelector("dialog[open]")) return;
    if (target.closest(TURN_KEYS.includes(key) ? "input" : "input, select")) return;
    if ((key === "Enter" || key === " ") && target.closest("button, summary, a")) return;
    const control = event.ctrlKey || event.metaKey ? "Ctrl+" : "";
    const shift = shiftKey && (control || key.length > 1) ? "Shift+" : "";
    if (onKey(control + shift + (key.length > 1 ? key : key.toLowerCase()))) event.preventDefault();
  });
  // A clicked button would keep the focus, and with it Enter and Space.
  document.addEventListener("mousedown", (event) => {
    const target = /** @type {Element} */ (event.target);
    if (!target.closest(":is(main, .top) :is(button, [role=button])")) return;
    event.preventDefault();
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  });
  ignoreSecondClicks();
}

function ignoreSecondClicks() {
  /** @type {MouseEvent | null} */
  let first = null;
  const onClick = (/** @type {MouseEvent} */ event) => {
    // A phone may count each tap of a double tap as a first one.
    const isDoubleTap =
      first &&
      Reflect.get(event, "pointerType") === "touch" &&
      event.timeStamp - first.timeStamp < DOUBLE_TAP.ms &&
      Math.hypot(event.x - first.x, event.y - first.y) < DOUBLE_TAP.pixels;
    if (first && (event.detail > 1 || isDoubleTap)) event.stopPropagation();
    else first = /** @type {Element} */ (event.target).closest(MOVES_THE_PAGE) ? event : null;
  };
  document.addEventListener("click", onClick, { capture: true });
}
