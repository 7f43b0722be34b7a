// Runs in the page, in an isolated world: it shares the page's DOM, but not its scripts' objects, so a page can neither
// see it nor change what it calls. It looks into open shadow roots and frames of the same origin.

/** @typedef {import('../../../protocol/browser-pointing').PointerTarget} PointerTarget */
/** @typedef {{ x: number, y: number }} Point */

/** @type {{ pointedElement?: Element }} */
const memory = /** @type {object} */ (globalThis);

// A form's field hides the form's own member of that name. These helpers avoid the members that a field may be named like.

/** @type {(element: Element, selector: string) => boolean} */
const matches = (element, selector) => Element.prototype.matches.call(element, selector);

/** @type {(element: Element) => ParentNode | null} */
const parentNodeOf = (element) => Reflect.get(Node.prototype, 'parentNode', element);

/** @type {(element: Element) => Element | null} */
const parentOf = (element) => Reflect.get(Node.prototype, 'parentElement', element);

/** @param {ParentNode | null} parent */
const childrenOf = (parent) =>
  /** @type {Element[]} */ ([...(parent?.childNodes ?? [])].filter(({ nodeType }) => nodeType === Node.ELEMENT_NODE));

/** @param {Element} element */
const frameDocument = (element) =>
  (matches(element, 'iframe, frame') && /** @type {HTMLIFrameElement} */ (element).contentDocument) || null;

/** @param {Element} element */
const rootOf = (element) => /** @type {Document | ShadowRoot} */ (element.getRootNode());

/**
 * The shadow host or the frame that the element is inside.
 * @param {Element} element
 */
function hostOf(element) {
  const root = rootOf(element);
  return 'defaultView' in root ? (root.defaultView?.frameElement ?? null) : root.host;
}

/**
 * Where a document begins in the viewport.
 * @param {Document} document
 * @returns {Point}
 */
function originOf(document) {
  const frame = document.defaultView?.frameElement;
  if (!frame) return { x: 0, y: 0 };
  const { x, y } = boxOf(frame);
  const { paddingLeft, paddingTop } = getComputedStyle(frame);
  return {
    x: x + frame.clientLeft + Number.parseFloat(paddingLeft),
    y: y + frame.clientTop + Number.parseFloat(paddingTop),
  };
}

/** @param {Element} element */
function boxOf(element) {
  const origin = originOf(element.ownerDocument);
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x: origin.x + x, y: origin.y + y, width, height };
}

/**
 * @param {Document | ShadowRoot} root
 * @param {Point} point
 * @returns {Element | null}
 */
function elementAt(root, point) {
  const origin = originOf(root.ownerDocument ?? root);
  const hit = root.elementFromPoint(point.x - origin.x, point.y - origin.y);
  if (!hit || rootOf(hit) !== root) return null;
  const inner = hit.shadowRoot ?? frameDocument(hit);
  // Style sheets often make a disabled control transparent to the pointer.
  const disabled = [...hit.querySelectorAll(':scope > :disabled')].find((control) => {
    const { x, y, width, height } = boxOf(control);
    return point.x >= x && point.x < x + width && point.y >= y && point.y < y + height;
  });
  // A drawing's shapes mean little by themselves.
  return (inner && elementAt(inner, point)) ?? disabled ?? hit.closest('svg') ?? hit;
}

/**
 * @param {Document | ShadowRoot} root
 * @returns {Element | null}
 */
function focusedIn({ activeElement }) {
  const inner = activeElement && (activeElement.shadowRoot ?? frameDocument(activeElement));
  return (inner && focusedIn(inner)) ?? activeElement;
}

/**
 * The children that take up room, with their own children in place of those that are `display: contents`.
 * @param {ParentNode} parent
 * @returns {Element[]}
 */
const drawnChildren = (parent) =>
  childrenOf(parent).flatMap((child) => {
    if (getComputedStyle(child).display === 'contents') return drawnChildren(child.shadowRoot ?? child);
    return child.getClientRects().length > 0 ? [child] : [];
  });

/**
 * @param {Element} element
 * @returns {Element | null}
 */
function drawnParent(element) {
  const parent = parentOf(element) ?? hostOf(element);
  return parent && getComputedStyle(parent).display === 'contents' ? drawnParent(parent) : parent;
}

/** @param {Element} element */
const contentsOf = (element) =>
  [element.shadowRoot ?? frameDocument(element) ?? [], element].flat().flatMap(drawnChildren);

/** @param {PointerTarget} at */
function find(at) {
  if (typeof at === 'object') return elementAt(document, at);
  const last = memory.pointedElement;
  if (at === 'same') return last?.isConnected ? last : null;
  if (at === 'focused' || !last?.isConnected) return focusedIn(document);
  const parent = drawnParent(last);
  const siblings = parent ? contentsOf(parent) : [];
  const index = siblings.indexOf(last);
  const relative = { parent, child: contentsOf(last)[0], previous: siblings[index - 1], next: siblings[index + 1] }[at];
  if (at !== 'parent') relative?.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
  return relative ?? last;
}

/**
 * The ways to name an element among its siblings, the most telling first.
 * @param {Element} element
 */
function namesOf(element) {
  const tag = CSS.escape(element.localName);
  const id = element.getAttribute('id');
  const attributes = ['data-testid', 'name'].flatMap((name) => {
    const value = element.getAttribute(name);
    return value ? `${tag}[${name}=${JSON.stringify(value)}]` : [];
  });
  const classes = [...element.classList].filter((name) => name === CSS.escape(name)).slice(0, 2);
  const position = childrenOf(parentNodeOf(element)).indexOf(element) + 1;
  const withClasses = [tag, ...classes].join('.');
  return [...(id ? [`#${CSS.escape(id)}`] : []), ...attributes, withClasses, `${withClasses}:nth-child(${position})`];
}

/**
 * A CSS selector that matches only this element. ` >>> ` enters a shadow root or a frame.
 * @param {Element} element
 * @returns {string}
 */
function selectorOf(element) {
  const root = rootOf(element);
  const steps = [];
  for (let step = /** @type {Element | null} */ (element); step; step = parentOf(step)) {
    const siblings = childrenOf(parentNodeOf(step));
    const isOwn = (/** @type {string} */ name) => siblings.every((other) => matches(other, name) === (other === step));
    steps.unshift(namesOf(step).find(isOwn) ?? `:nth-child(${siblings.indexOf(step) + 1})`);
    if (root.querySelectorAll(steps.join(' > ')).length <= 1) break;
  }
  const host = hostOf(element);
  return (host ? `${selectorOf(host)} >>> ` : '') + steps.join(' > ');
}

/**
 * Without passwords, and without the bulk that says nothing: scripts, styles, and long values such as inline images.
 * @param {Element} element
 */
function htmlOf(element) {
  // In a document without a window, the copy loads no image and runs no custom element's code.
  const copy = document.implementation.createHTMLDocument().importNode(element, true);
  for (const part of [copy, ...copy.querySelectorAll('*')]) {
    if (matches(part, 'script, style')) part.replaceChildren();
    if (matches(part, 'input[type=password i], input[type=hidden i]')) part.removeAttribute('value');
    for (const attribute of Reflect.get(Element.prototype, 'attributes', part))
      if (attribute.name !== 'class' && attribute.value.length > 200)
        attribute.value = `${attribute.value.slice(0, 100)}…`;
  }
  return copy.outerHTML.slice(0, 100_000);
}

/**
 * @param {PointerTarget} at
 * @param {boolean} inFull
 */
// biome-ignore lint/correctness/noUnusedVariables: elements.ts appends the call.
function describe(at, inFull) {
  const element = find(at);
  if (!element) return null;
  memory.pointedElement = element;
  const id = element.getAttribute('id');
  const label = [element.localName + (id ? `#${id}` : ''), ...element.classList].slice(0, 3).join('.');
  const viewport = { x: scrollX, y: scrollY, width: innerWidth, height: innerHeight, scale: devicePixelRatio };
  const details = inFull && { url: location.href, selector: selectorOf(element), html: htmlOf(element), viewport };
  return { label, box: boxOf(element), ...details };
}
