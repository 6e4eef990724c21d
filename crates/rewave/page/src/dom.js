// Makes and finds elements. Users' names and source lines only ever become text nodes.

/** @typedef {Record<string, string | number>} Attributes */
/** @typedef {Node | string | (Node | string)[]} Content */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {Content[]} contents
 */
function fill(element, attributes, contents) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  for (const child of contents.flat()) element.append(child);
  return element;
}

/**
 * @param {keyof HTMLElementTagNameMap} tag
 * @param {Attributes} attributes
 * @param {Content[]} contents
 * @returns {HTMLElement}
 */
export function html(tag, attributes, ...contents) {
  return fill(document.createElement(tag), attributes, contents);
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {Content[]} contents
 */
export function svg(tag, attributes, ...contents) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, contents);
}

/** @param {string} selector An element of page.html. */
export function find(selector) {
  return /** @type {HTMLElement} */ (document.querySelector(selector));
}

/**
 * @param {string} selector
 * @param {Content[]} contents
 */
export function show(selector, ...contents) {
  find(selector).replaceChildren();
  fill(find(selector), {}, contents);
}

/** @param {string} text */
export function note(text) {
  return html("p", { class: "note" }, text);
}

/**
 * The classes whose conditions hold.
 * @param {Record<string, boolean>} conditions
 */
export function classes(conditions) {
  const names = Object.keys(conditions).filter((name) => conditions[name]);
  return names.join(" ");
}

/**
 * Brings an element to the middle of its box if it is not in view there. The page itself stays still.
 * @param {Element} element
 */
export function reveal(element) {
  const box = element.closest(".scroll");
  if (!box) return;
  const outer = box.getBoundingClientRect();
  const inner = element.getBoundingClientRect();
  const top = outer.top + (box.querySelector("thead")?.offsetHeight ?? 0);
  const bottom = outer.top + box.clientHeight;
  if (inner.top < top || inner.bottom > bottom) box.scrollTop += (inner.top + inner.bottom - top - bottom) / 2;
}
