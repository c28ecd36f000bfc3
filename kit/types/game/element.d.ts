/**
 * `<seahaven-game>`: a whole game, with its controls and messages.
 * Fires "seahaven-change" and "seahaven-finish" with the `Game`, and "seahaven-error" with a `Problem`.
 * In a race it also fires "seahaven-race" with the `Race`, and "seahaven-puzzle" with the `Game`
 * when a puzzle gets its result.
 */
export class GameElement extends HTMLElement {
    static observedAttributes: string[];
    /** The game on show. */
    get current(): Game | null;
    set messages(value: Partial<Messages> | null | undefined);
    /** Replaces any of the kit's words. @returns {Partial<Messages> | null | undefined} */
    get messages(): Partial<Messages> | null | undefined;
    set server(value: string | null | undefined);
    /** @returns {string | null | undefined} */
    get server(): string | null | undefined;
    set token(value: Token | null | undefined);
    /** @returns {Token | null | undefined} */
    get token(): Token | null | undefined;
    set game(value: string | Game | Promise<Game> | null | undefined);
    /** An id, or a game of your own client. @returns {string | Game | Promise<Game> | null | undefined} */
    get game(): string | Game | Promise<Game> | null | undefined;
    set deal(value: string | number | null | undefined);
    /** @returns {string | number | null | undefined} */
    get deal(): string | number | null | undefined;
    set daily(value: string | null | undefined);
    /** @returns {string | null | undefined} */
    get daily(): string | null | undefined;
    set difficulty(value: string | null | undefined);
    /** @returns {string | null | undefined} */
    get difficulty(): string | null | undefined;
    set race(value: string | Race | null | undefined);
    /** An id, or a race of your own client. @returns {string | Race | null | undefined} */
    get race(): string | Race | null | undefined;
    set puzzle(value: string | number | null | undefined);
    /** An id, "daily" or "next". @returns {string | number | null | undefined} */
    get puzzle(): string | number | null | undefined;
    set coach(value: boolean);
    /** Whether the games that it deals are coached. */
    get coach(): boolean;
    set rules(value: RulesRequest | string | null | undefined);
    /** @returns {RulesRequest | string | null | undefined} */
    get rules(): RulesRequest | string | null | undefined;
    set controls(value: "none" | null | undefined);
    /** @returns {"none" | null | undefined} */
    get controls(): "none" | null | undefined;
    /**
     * Shows a line of your own until the next move.
     * @param {string} text
     * @param {Record<string, () => unknown>} [buttons] By their labels.
     */
    showMessage(text: string, buttons?: Record<string, () => unknown>): void;
    connectedCallback(): void;
    disconnectedCallback(): void;
    /** @param {string} name @param {unknown} _old @param {string | null} value */
    attributeChangedCallback(name: string, _old: unknown, value: string | null): void;
    #private;
}
import type { Game } from "../client.js";
import type { Messages } from "../messages.js";
import type { Token } from "../client.js";
import type { Race } from "../client.js";
import type { RulesRequest } from "#api";
