/**
 * @typedef {object} Host What a session needs of its element.
 * @property {HTMLElement} element
 * @property {View} view
 * @property {Record<string, any>} values
 * @property {(how?: Reopening) => void} reopen
 * @property {() => boolean} mayLongPoll
 * @property {() => void} showWait
 *
 * @typedef {object} Reopening
 * @property {boolean} [afresh]
 * @property {string} [lastId] The game to go back to, if it is still the player's.
 * @property {string} [puzzle] In place of the one that the element names.
 * @property {string} [note] Says why.
 */
export class Session {
    /** @param {Host} host */
    constructor(host: Host);
    /** @type {Playing | null} */ playing: Playing | null;
    /** Whether it has a token of the page's, which another could replace. */
    get hasToken(): boolean;
    /** @param {Reopening} how */
    open(how: Reopening): Promise<void>;
    end(): void;
    /**
     * The game takes no moves until it is known whose the token is.
     * @param {Token} token
     * @param {boolean} [mayPlayOffline] Nothing suggests that the player has changed.
     */
    takeToken(token: Token, mayPlayOffline?: boolean): Promise<void>;
    /** Says what is being waited for, if anything, and what that means for the player. */
    showWait(): void;
    #private;
}
/**
 * What a session needs of its element.
 */
export type Host = {
    element: HTMLElement;
    view: View;
    values: Record<string, any>;
    reopen: (how?: Reopening) => void;
    mayLongPoll: () => boolean;
    showWait: () => void;
};
export type Reopening = {
    afresh?: boolean | undefined;
    /**
     * The game to go back to, if it is still the player's.
     */
    lastId?: string | undefined;
    /**
     * In place of the one that the element names.
     */
    puzzle?: string | undefined;
    /**
     * Says why.
     */
    note?: string | undefined;
};
import { Playing } from "./playing.js";
import type { Token } from "../client.js";
import type { View } from "./view.js";
