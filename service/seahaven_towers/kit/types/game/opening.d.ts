/** The body that would deal the game that is asked for. @param {Record<string, any>} values @returns {CreateGameRequest} */
export function startOf(values: Record<string, any>): CreateGameRequest;
/** @param {{server?: string, token?: Token}} values */
export function clientFor({ server, token }: {
    server?: string;
    token?: Token;
}): Seahaven;
/**
 * One element at a time, so that two which ask for the daily do not deal it twice.
 * @param {Seahaven} api
 * @param {CreateGameRequest} start
 * @param {() => string[]} takenDeals Those that elements of the page ask for by number.
 * @param {AbortSignal} signal
 * @returns {Promise<Game>}
 */
export function resumeOrDeal(api: Seahaven, start: CreateGameRequest, takenDeals: () => string[], signal: AbortSignal): Promise<Game>;
/** A browser hides why a request failed. One without CORS tells a refusal from an outage. @param {Seahaven} api */
export function refusesThisOrigin({ url }: Seahaven): Promise<boolean>;
export const KINDS: string[];
import type { CreateGameRequest } from "#api";
import type { Token } from "../client.js";
import { Seahaven } from "../client.js";
import type { Game } from "../client.js";
