// What both elements are built with. Strings become text nodes, never markup.

/**
 * @typedef {Record<string, string | number | boolean | null | ((event: any) => unknown)>} Attributes
 * @typedef {Node | string | null} Child
 */

/** @type {<E extends Element>(element: E, attributes: Attributes, children: Child[]) => E} */
const fill = (element, attributes, children) => {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== null) element.setAttribute(name, `${value}`);
  }
  element.append(...children.filter((child) => child !== null));
  return element;
};

/** A function among the attributes is a listener. @type {(tag: string, attributes: Attributes, ...children: Child[]) => HTMLElement} */
export const el = (tag, attributes, ...children) =>
  fill(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes: Attributes, ...children: Child[]) => SVGElement} */
export const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

// A page's own rules outrank those for `:host`, so what keeps the game in its box is `!important`.
// `all: initial` keeps out what the host page would pass down. Custom properties still come in.
const COMMON = `
:host { display: block; position: relative; width: 100%; height: 100%; overflow: hidden; contain: layout paint !important; }
.box { display: contents; }
.box.own { display: block; position: relative; isolation: isolate; height: inherit; min-height: 100%; max-height: 100%; }
.width { display: grid; grid-template-columns: minmax(0, 640px); }
.height { container-type: inline-size; }
:host([hidden]), [hidden] { display: none !important; }
* { box-sizing: border-box; }
/* Text follows the page's direction, but a sentence that was not translated keeps its own. */
p { margin: 0; unicode-bidi: plaintext; }
.root {
  all: initial; position: absolute; inset: 0; container-type: size; contain: strict; visibility: inherit;
  background: var(--seahaven-felt, #14504f); color: var(--seahaven-text, #eef8f5);
  font: medium / 1.4 var(--seahaven-font, system-ui, sans-serif);
  -webkit-tap-highlight-color: transparent;
}
.unseen { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); }
.failure { position: absolute; inset: 0; display: grid; place-content: center; justify-items: center; gap: 1em; padding: 1em; text-align: center; }
.failure:empty { display: none; }
`;

/** @type {WeakMap<Document, Map<string, CSSStyleSheet>>} */
const sheets = new WeakMap();

/**
 * Constructed, so that a Content-Security-Policy needs no `unsafe-inline`. Such a sheet belongs to
 * one document, and an element may be moved to another.
 * @type {(host: HTMLElement, css: string) => void}
 */
export function adoptStyles({ ownerDocument, shadowRoot }, css) {
  const { defaultView } = ownerDocument;
  if (!defaultView || !shadowRoot?.adoptedStyleSheets) return;
  const made = sheets.get(ownerDocument) ?? new Map();
  const sheet = made.get(css) ?? new defaultView.CSSStyleSheet();
  if (!made.has(css)) sheet.replaceSync(COMMON + css);
  sheets.set(ownerDocument, made.set(css, sheet));
  shadowRoot.adoptedStyleSheets = [sheet];
}

/** So that a server which renders pages can import the kit. @type {typeof HTMLElement} */
export const Base = globalThis.HTMLElement ?? class {};

/** The two empty boxes give the element a size where the page gives it none. @type {(host: HTMLElement, ...children: Child[]) => void} */
export function attachShadow(host, ...children) {
  const box = el(
    "div",
    { class: "box own" },
    el("div", { class: "width" }),
    el("div", { class: "height" }, el("div", {})),
    el("div", { class: "root" }, ...children),
  );
  host.attachShadow({ mode: "open" }).append(box);
  // A CSS reset makes the element inline. It then has no size to fill, and needs a box of its own.
  watchWidth(host, (width) => box.classList.toggle("own", !width));
}

/** An element that is hidden or inline has the width 0. Gives a way to stop. @type {(element: Element, listener: (width: number) => void) => () => void} */
export function watchWidth(element, listener) {
  // jsdom, in which sites run their tests, has no layout.
  const sizes =
    globalThis.ResizeObserver && new ResizeObserver(([it]) => listener(it.contentRect.width));
  sizes?.observe(element);
  return () => sizes?.disconnect();
}

/** A property that was set before the element was defined hides its setter. @param {any} host */
export function takeEarlyProperties(host) {
  for (const [name, value] of Object.entries(host)) {
    if (!(name in Object.getPrototypeOf(host))) continue;
    delete host[name];
    host[name] = value;
  }
}

/** @type {(host: HTMLElement, name: string, detail: unknown) => void} */
export function emit(host, name, detail) {
  host.dispatchEvent(new CustomEvent(`seahaven-${name}`, { detail, bubbles: true }));
}

/** @type {(target: EventTarget, type: string, listener: (detail: any) => void, signal: AbortSignal) => void} */
export function on(target, type, listener, signal) {
  const withDetail = (/** @type {Event} */ event) =>
    listener(/** @type {CustomEvent} */ (event).detail);
  target.addEventListener(type, withDetail, { signal });
}

/** An attribute holds as JSON what its property holds as a value. @param {unknown} value */
export function parsed(value) {
  try {
    return typeof value === "string" ? JSON.parse(value) : value;
  } catch {
    return value;
  }
}

/** For screen readers. A new node each time has the same words read again. @type {(region: Element, text: string) => void} */
export const announce = (region, text) => region.replaceChildren(el("p", {}, text));
