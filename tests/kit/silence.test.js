// The limit on a request is on silence. These run side by side, since each takes its 20 seconds.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { describe, test } from "node:test";
import { setTimeout as delay } from "node:timers/promises";
import { Seahaven } from "../../kit/client.js";

async function clientOf(t, answer, token = "token") {
  const server = createServer((_, response) => answer(response));
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return new Seahaven({ url: `http://127.0.0.1:${server.address().port}`, token });
}

const begin = (response) => response.writeHead(200, { "Content-Type": "text/plain" });

describe("silence", { concurrency: true }, () => {
  test("an answer that keeps coming may take longer", async (t) => {
    const api = await clientOf(t, async (response) => {
      begin(response);
      for (let i = 0; i < 22; i++, await delay(1000)) response.write("x");
      response.end();
    });
    assert.equal(await api.request("GET", "/v1/export", { retries: 0 }), "x".repeat(22));
  });

  test("one that stops is given up", async (t) => {
    const api = await clientOf(t, (response) => begin(response).write("x"));
    await assert.rejects(api.request("GET", "/v1/export", { retries: 0 }), { code: "unreachable" });
  });

  test("a hung token function is told, and asked again at retryNow", async (t) => {
    const tokens = [new Promise(() => {}), "token"];
    const api = await clientOf(
      t,
      (response) => begin(response).end("ok"),
      () => tokens.shift(),
    );
    const answer = api.request("GET", "/v1/me");
    assert.equal((await once(api, "waiting"))[0].detail.code, "no_token");
    api.retryNow();
    assert.equal(await Promise.race([answer, delay(10_000)]), "ok");
  });
});
