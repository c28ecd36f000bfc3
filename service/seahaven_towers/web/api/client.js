// @ts-check
// The page's one client, with the guest and the queued moves that release 1.1.0 left behind.

import { Problem, Seahaven } from "../../kit/seahaven.js";
import { recall, remember } from "./storage.js";

export const client = new Seahaven({ url: new URL("../..", import.meta.url), retries: Infinity });

if (recall("token")) {
  client.guestToken ??= recall("token");
  remember("token", null);
}

/** Each has kept its idempotency key, so one that had got through is not made twice. */
export async function sendOldOutbox() {
  while (recall("outbox")?.length) {
    const [{ game, action, body, key, version }, ...later] = recall("outbox");
    const options = { body: { ...body, version }, idempotencyKey: key };
    const answer = await client
      .request("POST", `/v1/games/${game}/${action}`, options)
      .catch((problem) => problem);
    const movedOn = answer instanceof Problem && answer.code === "stale_version";
    remember("outbox", movedOn ? [] : later);
  }
}
