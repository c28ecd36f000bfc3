import assert from "node:assert/strict";
import { once } from "node:events";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { setTimeout as delay } from "node:timers/promises";
import { Problem, Seahaven } from "../../kit/client.js";
import { startProxy } from "./proxy.js";
import { act, checkDelivery, logOf, newPlayer, seeded, url, useStorage } from "./support.js";

const FAULTS = ["delay", "lost", "cut", 429, 503, "sign-in page", "error page", "late error page"];
const words = (log) => log.map((each) => (each.card ? `${each.card} ${each.to}` : each));

async function setUp(t, start = { deal: "1" }) {
  const [proxy, player] = await Promise.all([startProxy(url), newPlayer()]);
  t.after(proxy.close);
  const api = new Seahaven({ url: proxy.url, token: player.token });
  const game = await api.deal(start);
  t.after(() => game.close());
  const problems = [];
  game.addEventListener("problem", ({ detail }) => problems.push(detail));
  return { ...player, proxy, api, game, problems, other: await player.direct.game(game.id) };
}

for (const seed of [1, 2, 3, 4]) {
  test(`each action shows at once and is stored once, whatever the network does: ${seed}`, async (t) => {
    const rules = { sequence_moves: seed > 2, autoplay: seed % 2 === 1 };
    const { proxy, direct, game, problems } = await setUp(t, { deal: "21", rules });
    const [chance, network, actions] = [seeded(seed), seeded(seed + 10), []];
    let faults = 0;
    proxy.fault = () => (network(2) ? FAULTS[faults++ % FAULTS.length] : null);
    while (actions.length < 200 || faults < FAULTS.length) {
      actions.push(act(game, chance));
      await delay(chance(15));
    }
    await checkDelivery(direct, game, actions);
    assert.deepEqual(problems, []);
  });
}

test("a queue longer than the rate limit meets no 429, and its game keeps its time", async (t) => {
  const { proxy, direct, game } = await setUp(t);
  const { solution } = await direct.request("POST", "/v1/solve", { body: { deal: "1" } });
  for (let i = 0; i < 3100; i++) {
    game.move({ card: "6D" });
    game.undo();
  }
  for (const move of solution) game.move(move);
  assert.equal(game.status, "won");
  await game.settled();
  assert.equal(game.confirmed.version, 6200 + solution.length);
  assert.deepEqual(
    proxy.seen.filter(({ status }) => status >= 400),
    [],
  );
  assert.ok((await direct.request("GET", "/v1/me/stats")).seconds.best > 0);
});

test("what cannot be done throws at once, and nothing is sent", async (t) => {
  const { proxy, game } = await setUp(t);
  assert.throws(() => game.move({ card: "6D", to: "column:1" }), { reason: "wrong_suit" });
  assert.throws(() => game.move({ card: "1X" }), { code: "invalid_request" });
  assert.throws(() => game.move({ card: "6D", to: "cell:4" }), Problem);
  assert.throws(() => game.undo(), { code: "nothing_to_undo" });
  assert.throws(() => game.redo(), { code: "nothing_to_redo" });
  await game.settled();
  assert.equal(proxy.seen.length, 1);
  game.resign();
  assert.throws(() => game.move({ card: "6D" }), { code: "game_over" });
});

test("a move that another device has spoiled is dropped with its undo, and the rest go on", async (t) => {
  const { direct, game, other, problems } = await setUp(t);
  other.move({ card: "6D" });
  await other.settled();
  game.move({ card: "8C" });
  game.move({ card: "6D" });
  game.undo();
  game.move({ card: "8S" });
  await game.settled();
  assert.deepEqual(words(await logOf(direct, game)), ["6D cell:2", "8C column:9", "8S cell:3"]);
  assert.deepEqual(
    problems.map(({ code, dropped }) => [code, dropped.length]),
    [["stale_version", 2]],
  );
});

for (const action of ["undo", "restart", "resign"]) {
  test(`${action} is not applied to a position that the player has not seen`, async (t) => {
    const { direct, game, problems } = await setUp(t);
    game.move({ card: "8C" });
    await game.settled();
    const moved = await direct.request("POST", `/v1/games/${game.id}/moves`, {
      body: { card: "6D" },
    });
    game[action]();
    await game.settled();
    assert.deepEqual([game.position, game.confirmed.version], [moved.position, 2]);
    assert.equal(problems[0].dropped[0].type, action);
  });
}

test("two devices that play at once end in step, with no action made twice", async (t) => {
  const { direct, game, other } = await setUp(t, { deal: "21" });
  t.after(() => other.close());
  let kept = 0;
  const playOn = async (device, chance) => {
    device.follow();
    device.addEventListener("problem", ({ detail }) => {
      kept -= detail.dropped.length;
    });
    for (let i = 0; i < 60; i++, kept++) {
      act(device, chance);
      await delay(chance(60));
    }
    await device.settled();
  };
  await Promise.all([playOn(game, seeded(1)), playOn(other, seeded(2))]);
  assert.equal((await logOf(direct, game)).length, kept);
  for (const device of [game, other]) {
    while (device.confirmed.version < kept) await once(device, "change");
  }
  assert.deepEqual(game.position, other.position);
});

test("an undo past what the client has seen waits, and what follows it is checked then", async (t) => {
  const { api, direct, game } = await setUp(t);
  const start = game.position;
  for (const card of ["8C", "6D", "8S"]) game.move({ card });
  await game.settled();
  const opened = await api.game(game.id);
  for (let i = 0; i < 3; i++) opened.undo();
  assert.equal(opened.canUndo, false);
  opened.move({ card: "KS", to: "foundation" });
  const [[{ detail }]] = await Promise.all([once(opened, "problem"), opened.settled()]);
  assert.deepEqual([detail.code, opened.position], ["illegal_move", start]);
  for (let i = 0; i < 3; i++) opened.redo();
  assert.deepEqual(opened.position, game.position);
  await opened.settled();
  assert.equal((await logOf(direct, game)).length, 9);
});

test("a token that expires is asked for again, and one that cannot be renewed is told", async () => {
  const { mint, direct } = await newPlayer({ expires_in: 2 });
  const asked = [];
  const token = async () => {
    if (asked.push(null) === 2) throw new Error("The back end is down for a moment.");
    asked[0] ??= await mint();
    return asked.length === 1 ? asked[0] : mint();
  };
  const game = await new Seahaven({ url, token }).deal({ deal: "1" });
  const stuck = await new Seahaven({ url, token: asked[0] }).game(game.id);
  await delay(2100);
  stuck.move({ card: "6D" });
  await assert.rejects(stuck.settled(), { code: "unauthenticated" });
  assert.deepEqual([stuck.state, stuck.pending], ["waiting_for_player", 1]);
  stuck.close();
  game.move({ card: "8C" });
  await game.settled();
  assert.deepEqual([words(await logOf(direct, game)), asked.length], [["8C column:9"], 3]);
});

for (const fault of ["lost", "error page"]) {
  test(`unanswered actions outlive a reload: ${fault}`, async (t) => {
    const stored = useStorage(t);
    const { proxy, api, direct, game, token } = await setUp(t, { deal: "21" });
    const chance = seeded(5);
    const actions = [act(game, chance)];
    await game.settled();
    proxy.fault = ({ method }) => (method === "POST" ? fault : null);
    for (let i = 0; i < 30; i++) actions.push(act(game, chance));
    await once(api, "waiting");
    game.close();
    await assert.rejects(game.settled());
    assert.ok(stored.size && ![...stored].join().includes(token));

    proxy.fault = () => null;
    const again = await new Seahaven({ url: proxy.url, token }).game(game.id);
    await again.settled();
    assert.deepEqual([again.position, await logOf(direct, game)], [game.position, actions]);
    assert.equal(stored.size, 0);
  });
}

test("a guest is made once for each server, only when needed, and again when erased", async (t) => {
  useStorage(t);
  const proxy = await startProxy(url);
  t.after(proxy.close);
  const api = new Seahaven({ url });
  for (const path of ["/v1/daily", "/v1/puzzles", "/v1/puzzles/1", "/healthz"]) {
    await api.request("GET", path);
  }
  await api.request("POST", "/v1/explain", { body: { deal: "1" } });
  assert.equal(api.guestToken, null);
  const me = async (client) => (await client.request("GET", "/v1/me")).id;
  const ids = await Promise.all([api, api, new Seahaven({ url: `${url}/` })].map(me));
  assert.equal(new Set(ids).size, 1);
  assert.notEqual(await me(new Seahaven({ url: proxy.url })), ids[0]);
  assert.equal(await api.request("DELETE", "/v1/me"), null);
  const [, id] = await Promise.all([once(api, "guestlost"), me(api)]);
  assert.notEqual(id, ids[0]);
});

test("an open route makes no guest in place of one whom the server no longer knows", async (t) => {
  useStorage(t);
  const api = new Seahaven({ url });
  await api.request("DELETE", "/v1/me");
  const { id } = await (await newPlayer()).direct.deal({ public: true });
  assert.deepEqual([(await api.game(id)).readOnly, api.guestToken], [true, null]);
});

test("lists go across their pages, and other answers come as they are", async (t) => {
  const { api, direct, game } = await setUp(t);
  for (const room of "aab") await direct.deal({ metadata: { room, kind: "x" } });
  const count = async (path, query) => {
    let rows = 0;
    for await (const _ of api.list(path, { ...query, limit: 1 })) rows++;
    return rows;
  };
  assert.equal(await count("/v1/games", { metadata: ["room:a", "kind:x"], since: new Date(0) }), 2);
  assert.equal(await count("/v1/changes"), 4);
  assert.match(await api.request("GET", `/v1/games/${game.id}/board.txt`), /^Foundations/);
  await assert.rejects(api.deal({ deal: "0" }), { code: "invalid_request", status: 422 });
});

test("a request gives up on a server that is out of reach", async (t) => {
  const { proxy, api } = await setUp(t);
  proxy.fault = () => "error page";
  await assert.rejects(api.request("GET", "/v1/me", { retries: 2 }), { code: "unreachable" });
});

test("a hint follows the queue, and a deleted game is told", async (t) => {
  const { direct, game, problems } = await setUp(t);
  game.move({ card: "8C" });
  assert.deepEqual([(await game.hint()).version, game.counts.hints], [1, 1]);
  await direct.request("DELETE", `/v1/games/${game.id}`);
  game.undo();
  await game.settled();
  assert.deepEqual([problems[0].code, game.counts.moves], ["not_found", 1]);
});

test("a hint is for the position that another device has reached", async (t) => {
  const { game, other } = await setUp(t);
  other.move({ card: "8C" });
  await other.settled();
  assert.deepEqual([(await game.hint()).version, game.counts.hints, game.counts.moves], [1, 1, 1]);
});

test("a hint that is given up is not counted, even if its request arrives after a move", async (t) => {
  const { proxy, direct, game } = await setUp(t);
  const wanted = new AbortController();
  const body = await new Promise((resolve) => {
    proxy.fault = async (request) => {
      if (!request.url.endsWith("/hint")) return null;
      resolve(await json(request));
      return new Promise(() => {});
    };
    game.hint({ signal: wanted.signal }).catch(() => {});
  });
  wanted.abort();
  game.move({ card: "8C" });
  await game.settled();
  const late = direct.request("POST", `/v1/games/${game.id}/hint`, { body });
  await assert.rejects(late, ({ code, game }) => code === "stale_version" && game.ranked);
});

test("a watcher follows a public game, cannot play, and stops when it is closed", async (t) => {
  const { proxy, other } = await setUp(t, { deal: "1", public: true });
  const watched = await new Seahaven({ url: proxy.url }).game(other.id);
  assert.throws(() => watched.move({ card: "6D" }), { code: "forbidden" });
  watched.follow();
  other.move({ card: "8C" });
  const [{ detail }] = await once(watched, "change");
  assert.deepEqual([detail.cause, detail.steps[0].card], ["elsewhere", "8C"]);
  watched.close();
  other.undo();
  await other.settled();
  await delay(300);
  assert.equal(watched.confirmed.version, 1);
});

test("a race waits for its start, keeps in step, and says when it is cancelled", async () => {
  const [host, guest] = [(await newPlayer()).direct, (await newPlayer()).direct];
  const open = async () => guest.race((await host.request("POST", "/v1/races")).id);
  const [race, cancelled] = [await open(), await open()];
  await race.enter();
  const [dealing, neverDealt] = [race.deal(), cancelled.deal()];
  const refusal = assert.rejects(neverDealt, { code: "not_found" });
  await host.request("DELETE", `/v1/races/${cancelled.confirmed.id}`);
  await (await host.race(race.confirmed.id)).start();
  const game = await dealing;
  assert.ok(game.confirmed.created_at >= race.confirmed.starts_at);
  assert.ok(Math.abs(race.now - Date.now()) < 1000);
  game.resign();
  race.follow();
  while (race.confirmed.me.state !== "resigned") await once(race, "change");
  race.close();
  await refusal;
});

test("dealing leaves no request open, which would keep a script from ending", async (context) => {
  const api = (await newPlayer()).direct;
  const race = await api.race((await api.request("POST", "/v1/races")).id);
  await race.start();
  const { mock } = context.mock.method(api, "request");
  await race.deal();
  assert.equal(mock.calls.at(-1).arguments[1], "/v1/games");
  const sent = mock.callCount();
  await new Promise((resolve) => setTimeout(resolve, 1000));
  assert.equal(mock.callCount(), sent);
});
