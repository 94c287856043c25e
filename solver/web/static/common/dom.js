// Building elements, and bringing the page into line with them. Text never passes through HTML.

/** @typedef {Node | string | number | null | undefined | false} Child */
/** @typedef {string | number | boolean | null | undefined | ((event: any) => unknown)} Value */
/** @typedef {Record<string, Value>} Attributes */

/** What each element was made with. Comparing these is far quicker than asking the elements. */
const MADE_WITH = Symbol("attributes");

/** @typedef {(HTMLElement | SVGElement) & {[MADE_WITH]?: Attributes}} Made */

/** @param {Made} element @param {string} name @param {Value} value */
function set(element, name, value) {
  if (name.startsWith("on")) Reflect.set(element, name, value ?? null);
  else if (name === "style") element.style.cssText = String(value ?? "");
  else if (value == null) element.removeAttribute(name);
  else if (typeof value !== "boolean" || name.startsWith("aria-"))
    element.setAttribute(name, String(value));
  else element.toggleAttribute(name, value);
}

/**
 * @template {Made} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
function filled(element, attributes, children) {
  element[MADE_WITH] = attributes;
  for (const name in attributes) if (attributes[name] != null) set(element, name, attributes[name]);
  append(element, children);
  return element;
}

/** @param {Node} parent @param {(Child | Child[])[]} children */
function append(parent, children) {
  for (const child of children) {
    if (Array.isArray(child)) append(parent, child);
    else if (child || child === 0)
      parent.appendChild(typeof child === "object" ? child : new Text(String(child)));
  }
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
  redo: "M15 4l5 5-5 5M20 9H10a5.5 5.5 0 000 11h3",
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
  const wanted = new DocumentFragment();
  append(wanted, children);
  patchChildren(parent, wanted);
}

/** @param {Node} parent @param {Node} model */
function patchChildren(parent, model) {
  let [old, wanted] = [parent.firstChild, model.firstChild];
  while (old || wanted) {
    const [nextOld, nextWanted] = [old?.nextSibling ?? null, wanted?.nextSibling ?? null];
    if (!wanted) old?.remove();
    else if (!old) parent.appendChild(wanted);
    else if (!patchNode(/** @type {Made} */ (old), /** @type {Made} */ (wanted)))
      old.replaceWith(wanted);
    old = nextOld;
    wanted = nextWanted;
  }
}

/** Returns whether `old` could be made like `wanted`. @param {Made} old @param {Made} wanted */
function patchNode(old, wanted) {
  const [had, has] = [old[MADE_WITH], wanted[MADE_WITH]];
  if (!had || !has) {
    if (had || has) return false;
    if (old.nodeValue !== wanted.nodeValue) old.nodeValue = wanted.nodeValue; // Both are text.
    return true;
  }
  if (old.nodeName !== wanted.nodeName || had["data-key"] !== has["data-key"]) return false;
  for (const name in had) if (!(name in has)) set(old, name, null);
  for (const name in has) if (had[name] !== has[name]) set(old, name, has[name]);
  old[MADE_WITH] = has;
  patchChildren(old, wanted);
  return true;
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
