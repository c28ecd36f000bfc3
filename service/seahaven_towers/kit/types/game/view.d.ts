export class View {
    /** @param {HTMLElement} host @param {Actions} controls */
    constructor(host: HTMLElement, controls: Actions);
    board: BoardElement;
    race: HTMLElement;
    /** Answers the question that is open, if any. @type {((yes: boolean) => void) | null} */
    answer: ((yes: boolean) => void) | null;
    get hasControls(): boolean;
    /** @param {Game | null} game @param {{controls: boolean, canDeal: boolean}} options */
    update(game: Game | null, { controls, canDeal }: {
        controls: boolean;
        canDeal: boolean;
    }): void;
    /** @param {string} text @param {Actions} [actions] */
    notify(text: string, actions?: Actions): void;
    /** Stands in the notice's place while it has a text. @param {string} text @param {Actions} [actions] */
    showConnection(text: string, actions?: Actions): void;
    /** Stands in the whole game's place. @param {string} text */
    showFailure(text: string): void;
    /** @param {string} text */
    announce(text: string): void;
    /**
     * Not a modal dialog, which would stop the host page. Without `yes` it only tells.
     * @param {string} title @param {string} text @param {string} [yes]
     * @returns {Promise<boolean>}
     */
    ask(title: string, text: string, yes?: string): Promise<boolean>;
    #private;
}
/**
 * Buttons, by their labels.
 */
export type Actions = Record<string, () => unknown>;
import type { BoardElement } from "../board/element.js";
import type { Game } from "../client.js";
