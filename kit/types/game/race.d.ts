/**
 * Shows the race until the signal is aborted, and gives the player's game once it has started.
 * @param {Race} race
 * @param {View} view
 * @param {(problem: any) => void} report
 * @param {AbortSignal} signal
 */
export function playRace(race: Race, view: View, report: (problem: any) => void, signal: AbortSignal): Promise<import("../client.js").Game>;
import type { Race } from "../client.js";
import type { View } from "./view.js";
