/** The control that a key press means, if any. @param {KeyboardEvent} event */
export function controlFor({ key, ctrlKey, metaKey, altKey, shiftKey, repeat }: KeyboardEvent): "new" | "undo" | "redo" | "restart" | "resign" | "rules" | "hint" | undefined;
/**
 * The view runs one only while it is enabled.
 * @type {Record<Exclude<Control, "rules">, (playing: Playing, view: View, dealAnother: () => void) => unknown>}
 */
export const CONTROLS: Record<Exclude<Control, "rules">, (playing: Playing, view: View, dealAnother: () => void) => unknown>;
import type { Control } from "./view.js";
import type { Playing } from "./playing.js";
import type { View } from "./view.js";
