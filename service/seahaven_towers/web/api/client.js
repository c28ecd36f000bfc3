// @ts-check
// The page's one client, which takes over a guest whom release 1.1.0 stored.

import { Seahaven } from "../../kit/seahaven.js";
import { recall, remember } from "./storage.js";

export const client = new Seahaven({ url: new URL("../..", import.meta.url), retries: Infinity });

if (recall("token")) {
  client.guestToken ??= recall("token");
  remember("token", null);
}
