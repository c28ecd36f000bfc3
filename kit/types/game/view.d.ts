/** The second half of a double click was meant for whatever lay here before. @param {Button} button */
export function button([label, run]: Button): HTMLElement;
export class View {
    /** @param {HTMLElement} host @param {(name: Exclude<Control, "rules">) => void} onControl */
    constructor(host: HTMLElement, onControl: (name: Exclude<Control, "rules">) => void);
    /** @type {import("../messages.js").Messages} */ messages: import("../messages.js").Messages;
    board: BoardElement;
    race: HTMLElement;
    /** Answers the question that is open, if any. @type {((yes: boolean) => void) | null} */
    answer: ((yes: boolean) => void) | null;
    hasLastingNotice: boolean;
    get isOnTheClock(): boolean;
    get hasControls(): boolean;
    /** @param {Partial<typeof messages> | null} [given] */
    translate(given?: Partial<typeof messages> | null): void;
    /** @param {Control} name */
    press(name: Control): void;
    /** Those of the controls that are enabled, as buttons for a message. @param {Control[]} names @returns {Button[]} */
    offers(...names: Control[]): Button[];
    /** @param {{game?: Game | null, controls?: boolean, canDeal?: (game: Game | null) => boolean, isOnTheClock?: boolean, isConcealed?: boolean}} changes */
    update(changes: {
        game?: Game | null;
        controls?: boolean;
        canDeal?: (game: Game | null) => boolean;
        isOnTheClock?: boolean;
        isConcealed?: boolean;
    }): void;
    /**
     * A notice stays until the game changes. A passing one goes at the next touch of the table, and a
     * lasting one only when the player acts.
     * @param {string} text
     * @param {{buttons?: Button[], passing?: boolean, lasting?: boolean}} [options]
     */
    notify(text: string, { buttons, passing, lasting }?: {
        buttons?: Button[];
        passing?: boolean;
        lasting?: boolean;
    }): void;
    /** @param {string} text @param {() => unknown} [retry] */
    showWait(text: string, retry?: () => unknown): void;
    /** Stands in the whole game's place. @param {string} text @param {() => unknown} [retry] */
    showFailure(text: string, retry?: () => unknown): void;
    announce(text?: string): void;
    /**
     * Not a modal dialog, which would stop the host page. Without `yes` it only tells.
     * @param {string} title @param {string} text @param {string} [yes]
     * @returns {Promise<boolean>}
     */
    ask(title: string, text: string, yes?: string): Promise<boolean>;
    #private;
}
export type Button = [label: string, run: () => unknown];
export type Control = keyof typeof ICONS;
import type { BoardElement } from "../board/element.js";
import { messages } from "../messages.js";
import type { Game } from "../client.js";
declare namespace ICONS {
    export let undo: string;
    export let redo: string;
    export let hint: string;
    export let restart: string;
    export let resign: string;
    export let rules: string;
    let _new: string;
    export { _new as new };
}
export {};
