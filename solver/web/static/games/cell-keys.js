// Lets the keyboard reach a board's cells: Tab leads to one, and the arrows to the others.

export class CellKeys {
  /** @param {string[][]} rows From the top. */
  constructor(rows) {
    this.rows = rows;
    const middle = rows.length >> 1;
    this.focused = rows[middle][middle];
  }

  /**
   * The attributes that make a cell a button.
   * @param {string} cell
   * @param {() => void} press
   * @param {() => void} enter What Enter does, if not the same as Space.
   */
  button(cell, press, enter = press) {
    const onkeydown = (/** @type {KeyboardEvent} */ event) => {
      const target = /** @type {SVGElement} */ (event.currentTarget);
      if (event.key === " ") press();
      else if (event.key === "Enter") enter();
      else if (event.key.startsWith("Arrow")) {
        const next = `[data-cell="${this.#beside(cell, event.key)}"]`;
        /** @type {SVGElement | null | undefined} */ (
          target.parentElement?.querySelector(next)
        )?.focus();
      } else return;
      event.preventDefault();
    };
    const onfocus = (/** @type {FocusEvent} */ event) => {
      const target = /** @type {SVGElement} */ (event.currentTarget);
      for (const each of target.parentElement?.children ?? [])
        each.setAttribute("tabindex", each === target ? "0" : "-1");
      this.focused = cell;
    };
    const tabindex = cell === this.focused ? 0 : -1;
    return { role: "button", tabindex, onclick: press, onkeydown, onfocus };
  }

  /** The cell that an arrow key leads to. @param {string} cell @param {string} key */
  #beside(cell, key) {
    const depth = this.rows.findIndex((row) => row.includes(cell));
    const row = this.rows[depth + ({ ArrowUp: -1, ArrowDown: 1 }[key] ?? 0)];
    const place = this.rows[depth].indexOf(cell) + ({ ArrowLeft: -1, ArrowRight: 1 }[key] ?? 0);
    return row?.[Math.max(0, Math.min(place, row.length - 1))] ?? cell;
  }
}
