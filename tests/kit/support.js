// What the client's tests share. test_client.py starts the server, and names it in the environment.

import assert from "node:assert/strict";
import { Seahaven } from "../../kit/client.js";

export const { SERVER_URL: url, APPLICATION_KEY: key } = process.env;

export function seeded(seed) {
  let state = seed;
  return (below) => {
    state = (state * 48271) % 2147483647;
    return state % below;
  };
}

/** A client that goes straight to the server, and its token. */
export async function newPlayer(body = {}) {
  const backEnd = new Seahaven({ url, key, player: crypto.randomUUID() });
  const mint = async () => (await backEnd.request("POST", "/v1/me/tokens", { body })).token;
  return { direct: backEnd, mint, token: await mint() };
}

export async function logOf(api, game) {
  const log = [];
  for await (const event of api.list(`/v1/games/${game.id}/events`, { after: 0, limit: 1000 })) {
    log.push(event.move ?? event.type);
  }
  return log;
}

/** Makes a random action, and gives it as the log will have it. */
export function act(game, chance) {
  const moves = game.legalMoves;
  const kinds = [
    ...(moves.length ? ["move", "move", "move"] : ["restart"]),
    ...(game.canUndo ? ["undo", "undo"] : []),
    ...(game.canRedo ? ["redo"] : []),
  ];
  const kind = chance(40) || !game.counts.total_moves ? kinds[chance(kinds.length)] : "restart";
  const move = kind === "move" ? moves[chance(moves.length)] : undefined;
  game[kind](move);
  return move ?? kind;
}

export const shown = (game) => ({
  position: game.position,
  legal_moves: game.legalMoves,
  status: game.status,
  counts: game.counts,
  stuck: game.stuck,
  can_undo: game.canUndo,
  can_redo: game.canRedo,
});

/** What the game showed before any answer is what the server ends with, and so is its log. */
export async function checkDelivery(api, game, actions) {
  const predicted = shown(game);
  await game.settled();
  const stored = await api.request("GET", `/v1/games/${game.id}`);
  assert.deepEqual({ ...stored, ...predicted }, stored);
  assert.deepEqual(shown(game), predicted);
  assert.deepEqual(await logOf(api, game), actions);
}

/** A `localStorage` for the length of a test. */
export function useStorage(t) {
  const values = new Map();
  globalThis.localStorage = {
    get length() {
      return values.size;
    },
    key: (index) => [...values.keys()][index],
    getItem: (name) => values.get(name) ?? null,
    setItem: (name, value) => values.set(name, value),
    removeItem: (name) => values.delete(name),
  };
  t.after(() => delete globalThis.localStorage);
  return values;
}
