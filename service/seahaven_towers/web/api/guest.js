// Requests as this browser's guest, who is made on first use.

import { send } from "./http.js";
import { recall, remember } from "./storage.js";

/** Fires "replaced" when the server no longer knows the guest, and a new one takes over. */
export const guest = new EventTarget();
let signingUp = null;

export async function sendAsGuest(method, path, options) {
  const token = await currentToken();
  try {
    return await send(method, path, { ...options, token });
  } catch (problem) {
    if (problem.code !== "unauthenticated") throw problem;
    // Another request or another tab may have replaced the token already.
    if (recall("token") === token) {
      remember("token", null);
      guest.dispatchEvent(new Event("replaced"));
    }
    return send(method, path, { ...options, token: await currentToken() });
  }
}

function currentToken() {
  return recall("token") ?? (signingUp ??= signUp().finally(() => (signingUp = null)));
}

async function signUp() {
  const { token } = await send("POST", "players");
  // Two tabs opened together must end up as one player.
  if (!recall("token")) remember("token", token);
  return recall("token");
}
