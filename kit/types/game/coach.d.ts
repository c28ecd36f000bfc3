export class Coach {
    /** @param {Game} game @param {Host} host @param {(act: () => unknown) => unknown} attempt */
    constructor(game: Game, host: Host, attempt: (act: () => unknown) => unknown);
    /** After each change. `wasCleared` says that the view has dropped what it showed. @param {boolean} wasCleared */
    speak(wasCleared: boolean): void;
    /** Says something, after a puzzle's result if there is one. @param {string} text @param {Button[]} [buttons] */
    tell(text: string, buttons?: Button[]): void;
    /** @param {Explanation} explanation */
    wordsOf(explanation: Explanation): string;
    /** Whether a game that is lost is known to have been so from its start. */
    get isHopeless(): boolean;
    #private;
}
import type { Button } from "./view.js";
import type { Explanation } from "#api";
import type { Game } from "../client.js";
import type { Host } from "./session.js";
