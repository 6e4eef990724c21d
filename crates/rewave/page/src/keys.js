// The keyboard. A group of any size is one stop for Tab, and the arrows move within it.

/** @type {Record<string, number | undefined>} */
const STEPS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1, PageUp: -10, PageDown: 10, Home: -Infinity, End: Infinity };

/**
 * Where a key leads among `count` things, if it is one that moves.
 * @param {KeyboardEvent} event
 * @param {number} from
 * @param {number} count
 */
export function stepBy(event, from, count) {
  const step = STEPS[event.key];
  // With Alt, an arrow is the browser's Back or Forward.
  if (step === undefined || event.altKey || event.ctrlKey || event.metaKey) return undefined;
  event.preventDefault();
  return Math.max(0, Math.min(count - 1, from + step));
}

/**
 * Makes a member the one at which Tab stops. By default it is the first.
 * @param {Element} group
 * @param {Element | null} member
 */
export function stopAt(group, member = null) {
  group.querySelector('[tabindex="0"]')?.setAttribute("tabindex", "-1");
  (member ?? group.querySelector("[tabindex]"))?.setAttribute("tabindex", "0");
}

/** @param {HTMLElement} group Its members are the elements in it that have a `tabindex`. */
export function listenForArrows(group) {
  group.addEventListener("focusin", (event) => {
    if (event.target !== group) stopAt(group, /** @type {Element} */ (event.target));
  });
  group.addEventListener("keydown", (event) => {
    const members = /** @type {HTMLElement[]} */ ([...group.querySelectorAll("[tabindex]")]);
    const from = members.findIndex((member) => member === event.target);
    const to = from < 0 ? undefined : stepBy(event, from, members.length);
    if (to !== undefined) members[to].focus();
  });
}
