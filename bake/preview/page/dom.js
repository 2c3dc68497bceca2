// Finding and making the page's elements.

/** @param {string} id Of an input, or of something that is used as one. */
export const control = (id) => /** @type {HTMLInputElement & HTMLSelectElement} */ (document.getElementById(id));

/**
 * Strings among the children stay text, whatever they hold.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Record<string, unknown>} properties @param {(Node | string)[]} children
 */
export function element(tag, properties = {}, ...children) {
  const made = document.createElement(tag);
  Object.assign(made, properties);
  made.append(...children);
  return made;
}

/** Shows a message over the picture, or with none, takes it away. @param {string} [message] */
export function tell(message = "") {
  Object.assign(control("trouble"), { textContent: message, hidden: !message });
}

/** @param {number[]} color sRGB, from 0 to 1. */
export const cssColor = (color) => `rgb(${color.map((share) => 255 * share)})`;

/** Whether keys that are pressed there are typing. @param {EventTarget | null} target */
export const isTextField = (target) => target instanceof Element && target.matches("textarea, [type=text], [type=search]");
