export function startOf(values: Record<string, any>, m: Messages): CreateGameRequest;
export function clientFor(values: Record<string, any>, m: Messages): Seahaven;
export function ownGame(api: Seahaven, claim: Claim, id: string | undefined, options: Options): Promise<Game | null>;
export function resumeOrDeal(api: Seahaven, wanted: Wanted, options: Options): Promise<Game>;
/** A browser hides why a request failed. One without CORS tells a refusal from an outage. @param {Seahaven} api */
export function refusesThisOrigin({ url }: Seahaven): Promise<boolean>;
export const KINDS: string[];
export function isOn(value: unknown): boolean;
export function isToken(value: unknown): value is Token;
export type Wanted = {
    start: CreateGameRequest;
    /**
     * The player has asked for another game.
     */
    afresh: boolean;
    claim: Claim;
};
import type { Messages } from "../messages.js";
import type { CreateGameRequest } from "#api";
import { Seahaven } from "../client.js";
import type { Claim } from "./claims.js";
import type { Options } from "../client.js";
import type { Game } from "../client.js";
import type { Token } from "../client.js";
