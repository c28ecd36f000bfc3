// An outbox's entry in storage. Each has a name of its own, so no tab overwrites another's.
//
// Whoever opens a game takes all its entries, since nothing can tell a tab that has crashed from
// one that is only asleep. If an entry was still open, the taker leaves a receipt with the keys of
// its actions, and the first tab gives those up when it next wakes.

/** @import { Game as ServerGame } from "#api" */
/** @import { Action } from "./prediction.js" */
/** @import { Storage } from "./storage.js" */

import { newKey } from "./http.js";

/**
 * @typedef {object} Entry
 * @property {ServerGame} confirmed
 * @property {Action[]} queue
 * @property {number} sending How many of the queue the request under way holds.
 * @property {boolean} [isBehind] The queue follows on actions that another tab has taken.
 * @property {number} [savedAt]
 * @property {boolean} [isOpen]
 */

const ENTRY_NAME = /^\w{14} \w{14}\b/;
const RECEIPT = "taken ";
const ABANDONED_MS = 60_000;
const RECEIPTS_KEPT_MS = 30 * 86_400_000;

export class StoredOutbox {
  #storage;
  #name;

  /** @param {Storage} storage @param {ServerGame} game */
  constructor(storage, game) {
    this.#storage = storage;
    this.#name = `${game.player.id} ${game.id} ${newKey()}`;
  }

  /** @param {Entry} entry */
  save(entry) {
    this.#storage.set(this.#name, entry.queue.length ? { ...entry, savedAt: Date.now() } : null);
  }

  /** The keys of the actions that another tab has taken since the last call. @returns {string[] | undefined} */
  takeReceipt() {
    const receipt = this.#storage.get(RECEIPT + this.#name);
    if (receipt) this.#storage.set(RECEIPT + this.#name, null);
    return receipt?.keys;
  }
}

/** Oldest first. @param {Storage} storage @returns {[string, Entry][]} */
const entriesIn = (storage) =>
  storage
    .entries((name) => ENTRY_NAME.test(name))
    .sort(([, a], [, b]) => (a.savedAt ?? 0) - (b.savedAt ?? 0));

/** Removes a game's entries, and gives them. @param {Storage} storage @param {string} gameId */
export function takeEntries(storage, gameId) {
  for (const [name, { at }] of storage.entries((each) => each.startsWith(RECEIPT))) {
    if (Date.now() - at > RECEIPTS_KEPT_MS) storage.set(name, null);
  }
  const found = entriesIn(storage).filter(([, entry]) => entry.confirmed.id === gameId);
  for (const [name, { isOpen, queue }] of found) {
    storage.set(name, null);
    if (isOpen) storage.set(RECEIPT + name, { keys: queue.map(({ key }) => key), at: Date.now() });
  }
  return found.map(([, entry]) => entry);
}

/** The games with actions that no tab seems to be sending. @param {Storage} storage */
export const abandonedGames = (storage) =>
  entriesIn(storage)
    .filter(([, { isOpen, savedAt = 0 }]) => !isOpen || Date.now() - savedAt > ABANDONED_MS)
    .map(([, entry]) => entry.confirmed);
