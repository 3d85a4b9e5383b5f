// Builds elements. A string always becomes a text node, so nothing that the server sends can become markup.

/**
 * `h("a.button", { href, onclick }, "Text", child)`. Attributes and children that are null or false are left
 * out.
 */
export function h(selector, ...rest) {
  return build((tag) => document.createElement(tag), selector, rest);
}

export function svg(selector, ...rest) {
  return build((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag), selector, rest);
}

/** Replaces the children of an element, given as they are to `h`. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => isPresent(child) && child !== ""));
  return element;
}

/**
 * Tells the rest of the app that something has happened: "asked" (the conversations have changed), "reading"
 * and "read" (a job on sources began or moved on), "stirred" (the agent's state), "themed" or "unauthorized".
 */
export function announce(name) {
  dispatchEvent(new Event(name));
}

function build(create, selector, rest) {
  const [tag, ...classes] = selector.split(".");
  const element = create(tag);
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes).filter(([, each]) => isPresent(each))) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else element.setAttribute(name, value === true ? "" : value);
  }
  if (classes.length) element.classList.add(...classes);
  return fill(element, rest);
}

function isPresent(value) {
  return value !== null && value !== undefined && value !== false;
}
