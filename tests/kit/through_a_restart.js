// Plays until its input ends, while test_client.py kills the server and starts it again.

import { setTimeout as delay } from "node:timers/promises";
import { Seahaven } from "../../kit/client.js";
import { act, checkDelivery, seeded, url } from "./support.js";

const api = new Seahaven({ url });
for (const type of ["waiting", "restored"]) api.addEventListener(type, () => console.log(type));
const [game, chance, actions] = [await api.deal({ deal: "21" }), seeded(1), []];
process.stdin.resume();
while (!process.stdin.readableEnded) {
  actions.push(act(game, chance));
  if (actions.length === 20) console.log("playing");
  await delay(20);
}
await checkDelivery(api, game, actions);
