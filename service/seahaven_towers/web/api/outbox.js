// The actions that the server has yet to answer. They are stored, so that a reload loses none.
//
// Each is `{game, action, body, key}`, and gains a `version` when it is first sent. Another tab
// may send one too, which its idempotency key makes harmless.

import { recall, remember } from "./storage.js";

const all = () => recall("outbox") ?? [];

export const waitingFor = (gameId) => all().filter(({ game }) => game === gameId);

export function keep(entry) {
  const entries = waitingFor(entry.game);
  const at = entries.findIndex(({ key }) => key === entry.key);
  entries[at < 0 ? entries.length : at] = entry;
  remember("outbox", entries);
}

export function drop(entry) {
  remember(
    "outbox",
    all().filter(({ key }) => key !== entry.key),
  );
}
