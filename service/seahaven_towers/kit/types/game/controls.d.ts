/** The name of the control that a key press means, if any. @param {KeyboardEvent} event */
export function controlFor({ key, ctrlKey, metaKey, altKey, shiftKey, repeat }: KeyboardEvent): string | undefined;
/** Each hint is counted, so one that was taken is shown again for free. @type {WeakMap<Game, Promise<Hint>>} */
export const hints: WeakMap<Game, Promise<Hint>>;
export function controlsFor(view: () => View, dealAnother: () => void): Record<string, (game: Game) => unknown>;
import type { Game } from "../client.js";
import type { Hint } from "#api";
import type { View } from "./view.js";
