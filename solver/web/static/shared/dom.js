// Building elements, and bringing the page into line with them. Text never passes through HTML.

/** @typedef {Node | string | number | null | undefined | false} Child */
/** @typedef {string | number | boolean | null | undefined | ((event: any) => unknown)} Value */
/** @typedef {Record<string, Value>} Attributes */

const HANDLERS = /** @type {const} */ ([
  "onclick",
  "onchange",
  "onkeydown",
  "onmousedown",
  "onpointermove",
  "onpointerenter",
  "onpointerleave",
  "onfocus",
  "onblur",
]);

/**
 * @template {HTMLElement | SVGElement} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") Object.assign(element, { [name]: value });
    else if (name === "style") element.style.cssText = String(value ?? "");
    else if (typeof value === "boolean" && !name.startsWith("aria-")) {
      element.toggleAttribute(name, value);
    } else if (value != null) element.setAttribute(name, String(value));
  }
  element.append(...nodes(children.flat()));
  return element;
}

/** @param {Child[]} children */
function nodes(children) {
  return children.flatMap((child) => {
    if (child instanceof Node) return [child];
    return child || child === 0 ? [new Text(String(child))] : [];
  });
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} attributes
 * @param {...(Child | Child[])} children
 */
export function h(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Attributes} attributes
 * @param {...(Child | Child[])} children
 */
export function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @param {Child | Child[]} label
 * @param {(event: MouseEvent) => unknown} onclick
 * @param {Attributes} attributes
 */
export function button(label, onclick, attributes = {}) {
  return h("button", { type: "button", onclick, ...attributes }, label);
}

const ICONS = {
  first: "M6 5v14M18 5l-8 7 8 7",
  previous: "M15 5l-8 7 8 7",
  next: "M9 5l8 7-8 7",
  last: "M18 5v14M6 5l8 7-8 7",
  play: "M8 5v14l11-7z",
  pause: "M9 5v14M15 5v14",
  close: "M6 6l12 12M18 6L6 18",
  undo: "M9 4L4 9l5 5M4 9h10a5.5 5.5 0 010 11h-3",
  arrow: "M12 20V5M5.5 11L12 4.5l6.5 6.5",
};

/** @param {keyof typeof ICONS} name */
export function icon(name, style = "") {
  const path = svg("path", { d: ICONS[name] });
  return svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": true, style }, path);
}

/**
 * @param {keyof typeof ICONS} name
 * @param {string} label
 * @param {() => unknown} onclick
 * @param {Attributes} attributes
 */
export function iconButton(name, label, onclick, attributes = {}) {
  const named = { class: "square", "aria-label": label, title: label };
  return button(icon(name), onclick, { ...named, ...attributes });
}

/**
 * A row of buttons of which at most one is down.
 * @param {string} label
 * @param {[value: string, text: Child | Child[]][]} choices
 * @param {string} chosen
 * @param {(value: string) => unknown} choose
 */
export function segmented(label, choices, chosen, choose) {
  const buttons = choices.map(([value, text]) =>
    button(text, () => choose(value), { "aria-pressed": value === chosen }),
  );
  return h("div", { class: "segmented", role: "group", "aria-label": label }, buttons);
}

/** @param {...(string | false | null | undefined)} names */
export function classes(...names) {
  return names.filter(Boolean).join(" ");
}

/**
 * Handlers that say when the mouse or the keyboard rests on an element, and when it leaves.
 * @param {(resting: boolean) => void} tell
 * @returns {Attributes}
 */
export function onRest(tell) {
  return {
    onpointerenter: (event) => event.pointerType === "mouse" && tell(true),
    onpointerleave: () => tell(false),
    onfocus: (event) => event.target.matches(":focus-visible") && tell(true),
    onblur: () => tell(false),
  };
}

/**
 * Gives `parent` these children, changing the present ones in place where it can. Focus, scrolling,
 * a click under way and CSS transitions thus survive. Elements with another `data-key` are replaced.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function patch(parent, children) {
  const [present, wanted] = [[...parent.childNodes], nodes(children)];
  wanted.forEach((node, index) => {
    const old = present[index];
    if (!old) parent.append(node);
    else if (old instanceof Text && node instanceof Text) {
      if (old.data !== node.data) old.data = node.data;
    } else if (isElement(old) && isElement(node) && identity(old) === identity(node)) {
      patchElement(old, node);
    } else old.replaceWith(node);
  });
  for (const old of present.slice(wanted.length)) old.remove();
}

/** @param {Node} node */
function isElement(node) {
  return node instanceof HTMLElement || node instanceof SVGElement;
}

/** @param {HTMLElement | SVGElement} element */
function identity(element) {
  return `${element.tagName} ${element.dataset.key}`;
}

/**
 * @param {HTMLElement | SVGElement} old
 * @param {HTMLElement | SVGElement} wanted
 */
function patchElement(old, wanted) {
  for (const name of old.getAttributeNames()) {
    if (!wanted.hasAttribute(name) && name !== "open") old.removeAttribute(name);
  }
  for (const { name, value } of wanted.attributes) {
    if (old.getAttribute(name) === value) continue;
    if (name === "style") old.style.cssText = value;
    else old.setAttribute(name, value);
  }
  for (const name of HANDLERS) {
    if (old[name] !== wanted[name]) Object.assign(old, { [name]: wanted[name] });
  }
  patch(old, [...wanted.childNodes]);
}

/**
 * Scrolls `box`, and nothing around it, by the least that shows `target`.
 * @param {Element | null} box
 * @param {Element | null | undefined} target
 */
export function reveal(box, target, room = 0) {
  if (!box || !target) return;
  const [outer, inner] = [box.getBoundingClientRect(), target.getBoundingClientRect()];
  const beyond = (/** @type {number} */ before, /** @type {number} */ after) =>
    Math.min(before - room, 0) || Math.max(after + room, 0);
  box.scrollLeft += beyond(inner.left - outer.left, inner.right - outer.right);
  box.scrollTop += beyond(inner.top - outer.top, inner.bottom - outer.bottom);
}
