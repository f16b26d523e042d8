// Builds and updates elements. A string only ever becomes a text node.

/** @typedef {Node | string | number | false | null | undefined | readonly any[]} Child An array holds further children. */

/**
 * Creates an element. A function under `onclick` and the like becomes a listener, and false omits an attribute.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | undefined | ((event: any) => void)>} [attributes]
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    else if (value !== false && value !== undefined) element.setAttribute(name, value === true ? "" : String(value));
  }
  for (const node of nodesOf(children)) element.append(node);
  return element;
}

/** @param {Child} child @returns {Node[]} */
function nodesOf(child) {
  if (Array.isArray(child)) return child.flatMap(nodesOf);
  if (child === false || child === null || child === undefined || child === "") return [];
  return [child instanceof Node ? child : document.createTextNode(String(child))];
}

/**
 * Makes an element's content match new content by changing only what differs, so that focus, selection, scroll
 * and open disclosures outlive a refresh. Siblings that come and go need a `data-key`. A kept element keeps its
 * listeners.
 * @param {Element} parent
 * @param {...Child} children
 */
export function patch(parent, ...children) {
  const wanted = byKey(nodesOf(children));
  const present = byKey([...parent.childNodes]);
  for (const [key, node] of present) {
    if (!wanted.has(key)) parent.removeChild(node);
  }
  /** @type {Node | null} */
  let cursor = parent.firstChild;
  for (const [key, fresh] of wanted) {
    const kept = present.get(key);
    if (kept && kept !== fresh) update(kept, fresh);
    if (kept && kept === cursor) cursor = kept.nextSibling;
    else parent.insertBefore(kept ?? fresh, cursor);
  }
}

/** Keys nodes by `data-key`, or else by their position among their like. @param {Node[]} nodes */
function byKey(nodes) {
  /** @type {Map<string, number>} */
  const seen = new Map();
  return new Map(nodes.map((node) => {
    const kind = `${node.nodeName} ${node instanceof HTMLElement ? node.dataset.key ?? "" : ""}`;
    seen.set(kind, (seen.get(kind) ?? 0) + 1);
    return [`${kind} ${seen.get(kind)}`, node];
  }));
}

/** @param {Node} kept @param {Node} fresh */
function update(kept, fresh) {
  if (kept.isEqualNode(fresh)) return;
  if (!(kept instanceof Element && fresh instanceof Element)) {
    kept.nodeValue = fresh.nodeValue;
    return;
  }
  for (const name of new Set([...kept.getAttributeNames(), ...fresh.getAttributeNames()])) {
    if (name !== "open") setAttribute(kept, name, fresh.getAttribute(name));
  }
  patch(kept, [...fresh.childNodes]);
}

/**
 * Sets or, for null, removes an attribute. An unchanged value costs the browser no restyling.
 * @param {Element} element @param {string} name @param {string | null} value
 */
export function setAttribute(element, name, value) {
  if (value === null) element.removeAttribute(name);
  else if (element.getAttribute(name) !== value) element.setAttribute(name, value);
}
