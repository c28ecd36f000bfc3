export function adoptStyles(host: HTMLElement, css: string): void;
export function attachShadow(host: HTMLElement, ...children: Child[]): void;
export function watchWidth(element: Element, listener: (width: number) => void): () => void;
/** A property that was set before the element was defined hides its setter. @param {any} host */
export function takeEarlyProperties(host: any): void;
export function emit(host: HTMLElement, name: string, detail: unknown): void;
export function on(target: EventTarget, type: string, listener: (detail: any) => void, signal: AbortSignal): void;
/** An attribute holds as JSON what its property holds as a value. @param {unknown} value */
export function parsed(value: unknown): any;
/** A function among the attributes is a listener. @type {(tag: string, attributes: Attributes, ...children: Child[]) => HTMLElement} */
export const el: (tag: string, attributes: Attributes, ...children: Child[]) => HTMLElement;
/** @type {(tag: string, attributes: Attributes, ...children: Child[]) => SVGElement} */
export const svg: (tag: string, attributes: Attributes, ...children: Child[]) => SVGElement;
/** So that a server which renders pages can import the kit. @type {typeof HTMLElement} */
export const Base: typeof HTMLElement;
/** For screen readers. A new node each time has the same words read again. @type {(region: Element, text: string) => void} */
export const announce: (region: Element, text: string) => void;
export type Attributes = Record<string, string | number | boolean | null | ((event: any) => unknown)>;
export type Child = Node | string | null;
