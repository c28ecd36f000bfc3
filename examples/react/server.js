// The site's back end. It alone holds the application's key, and it hands out `play` tokens.

import { createServer } from "node:http";
import { Seahaven } from "seahaven-towers/client";
import sirv from "sirv";

const { SEAHAVEN_KEY: key, SEAHAVEN_URL: url = "http://127.0.0.1:8000" } = process.env;
const port = Number(process.env.PORT ?? 3000);
if (!key) throw new Error("Set SEAHAVEN_KEY to a key from `seahaven-towers apps create`.");

const files = sirv("dist");

/**
 * A cookie stands in for your own sign-in here. On a real site, give the user's id.
 * @param {import("node:http").IncomingMessage} request
 * @param {import("node:http").ServerResponse} response
 */
function userOf(request, response) {
  const user =
    request.headers.cookie?.match(/\bvisitor=([\da-f-]{36})/)?.[1] ?? crypto.randomUUID();
  response.setHeader("Set-Cookie", `visitor=${user}; Max-Age=31536000; HttpOnly; SameSite=Lax`);
  return user;
}

createServer(async (request, response) => {
  /** @type {(status: number, body: object) => unknown} */
  const answer = (status, body) =>
    response.writeHead(status, { "Content-Type": "application/json" }).end(JSON.stringify(body));

  if (request.url === "/api/settings") return answer(200, { server: url });
  if (request.url !== "/api/token" || request.method !== "POST") return files(request, response);
  try {
    const api = new Seahaven({ url, key, player: userOf(request, response) });
    answer(200, await api.request("POST", "/v1/me/tokens"));
  } catch (problem) {
    console.error(problem);
    answer(502, {});
  }
}).listen(port, "127.0.0.1", () => console.log(`Open http://127.0.0.1:${port}`));
