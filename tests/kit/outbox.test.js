// No action that was shown is lost, doubled or given to another player.

import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { setTimeout as delay } from "node:timers/promises";
import { Seahaven } from "../../kit/client.js";
import { startProxy } from "./proxy.js";
import { act, logOf, newPlayer, seeded, url, useStorage } from "./support.js";

const SEEDS = Number(process.env.SEEDS ?? 12);
const STEPS = 250;
const FAULTS = ["delay", "lost", "cut", 500, "late 500", 503, "error page"];

const label = (action) => action.card ?? action.request?.card ?? action.type ?? action;
const cardsIn = async (api, game) => (await logOf(api, game)).map(label);

async function setUp(t) {
  const stored = useStorage(t);
  const [proxy, player] = await Promise.all([startProxy(url), newPlayer()]);
  t.after(proxy.close);
  const { id } = await player.direct.deal({ deal: "1" });
  const problems = [];
  const open = async (token = player.token) => {
    const game = await new Seahaven({ url: proxy.url, token }).game(id);
    t.after(() => game.close());
    game.addEventListener("problem", ({ detail }) => problems.push(detail));
    return game;
  };
  const failPosts = (fault) => {
    proxy.fault = ({ method }) => (method === "POST" ? fault : null);
  };
  const log = () => cardsIn(player.direct, { id });
  return { ...player, id, stored, proxy, problems, open, failPosts, log };
}

for (let seed = 1; seed <= SEEDS; seed++) {
  test(`every action is stored once or reported, in a random run: ${seed}`, async (t) => {
    const stored = useStorage(t);
    const [chance, network] = [seeded(seed * 7919), seeded(seed * 104729)];
    const proxy = await startProxy(url);
    t.after(proxy.close);
    const users = [];
    for (const deal of ["21", "21"]) {
      const player = await newPlayer();
      const game = await player.direct.deal({ deal, rules: { sequence_moves: seed % 2 === 0 } });
      users.push({ ...player, game, shown: [], dropped: [] });
    }
    let signedIn = users[0];
    const tabs = new Set();
    t.after(() => tabs.forEach(close));

    function open(user) {
      const api = new Seahaven({ url: proxy.url, token: () => signedIn?.mint() });
      const tab = { user, api, closed: new AbortController() };
      tabs.add(tab);
      const options = { signal: tab.closed.signal, retries: Infinity };
      tab.opened = api.game(user.game.id, options).then(
        (game) => {
          tab.game = game;
          if (tab.closed.signal.aborted) return game.close();
          game.addEventListener("problem", ({ detail }) =>
            user.dropped.push(...(detail.dropped ?? [])),
          );
          game.follow();
        },
        () => tabs.delete(tab),
      );
      return tab;
    }
    function close(tab) {
      tabs.delete(tab);
      tab.closed.abort();
      tab.game?.close();
    }
    function crash(tab) {
      const before = [...stored];
      close(tab);
      stored.clear();
      for (const entry of before) stored.set(...entry);
    }
    const expire = (user) => user.direct.request("DELETE", "/v1/me/tokens");
    const weather = [
      () => null,
      () => null,
      () => "down",
      () => (network(2) ? FAULTS[network(FAULTS.length)] : null),
    ];

    for (let step = 0; step < STEPS; step++) {
      if (!tabs.size) open(signedIn ?? users[0]);
      const [roll, tab] = [chance(100), [...tabs][chance(tabs.size)]];
      if (roll < 70 && tab.game && !tab.game.awaitsPosition) {
        tab.user.shown.push(label(act(tab.game, chance)));
      } else if (roll < 76) for (const each of tabs) each.api.retryNow();
      else if (roll < 83) {
        (chance(2) ? close : crash)(tab);
        open(signedIn ?? tab.user);
      } else if (roll < 87 && tabs.size < 4) open(signedIn ?? tab.user);
      else if (roll < 94) proxy.fault = weather[chance(weather.length)];
      else if (roll < 97) await expire(tab.user);
      else {
        const leaving = signedIn;
        signedIn = [...users, null][chance(3)];
        if (leaving) await expire(leaving);
      }
      await delay(chance(12));
    }

    proxy.fault = () => null;
    for (const user of users) {
      signedIn = user;
      const own = [...tabs].filter((tab) => tab.user === user);
      for (const tab of own) tab.api.retryNow();
      const last = open(user);
      await last.opened;
      for (const tab of [last, ...own]) await tab.game?.settled();
      for (const tab of own) close(tab);
      const sweeper = open(user);
      await sweeper.opened;
      await sweeper.game.settled();
      const log = await cardsIn(user.direct, user.game);
      assert.equal(new Set(user.dropped.map(({ key }) => key)).size, user.dropped.length);
      assert.deepEqual([...log, ...user.dropped.map(label)].sort(), user.shown.sort());
      t.diagnostic(`${log.length} stored, ${user.dropped.length} reported`);
    }
    assert.ok(users.some(({ shown, dropped }) => shown.length > dropped.length + 5));
    assert.ok(![...stored.values()].join().includes("queue"));
  });
}

test("an action outlasts a 500, and a token function that gives nothing", async (t) => {
  const { direct, mint, open, failPosts, log, problems } = await setUp(t);
  let token = await mint();
  const game = await open(() => token);
  failPosts(500);
  game.move({ card: "8C" });
  await once(game, "waiting");
  assert.deepEqual([game.state, game.waitingFor.code], ["waiting_for_server", "internal_error"]);

  token = null;
  await direct.request("DELETE", "/v1/me/tokens");
  failPosts(null);
  while (game.waitingFor.code !== "signed_out") await once(game, "waiting");
  assert.deepEqual([game.state, game.pending], ["waiting_for_player", 1]);
  token = await mint();
  game.retryNow();
  await game.settled();
  assert.deepEqual([await log(), problems, game.state], [["8C"], [], "settled"]);
});

test("another player's token is not told that the game is gone", async (t) => {
  const { direct, mint, open, log } = await setUp(t);
  let ask = mint;
  const game = await open(() => ask());
  ask = (await newPlayer()).mint;
  await direct.request("DELETE", "/v1/me/tokens");
  game.move({ card: "8C" });
  assert.equal((await once(game, "waiting"))[0].detail.code, "wrong_player");
  ask = mint;
  await game.settled();
  assert.deepEqual(await log(), ["8C"]);
});

test("two tabs' outboxes are both taken up, and what no longer fits is told", async (t) => {
  const { open, failPosts, log, problems, stored } = await setUp(t);
  const tabs = [await open(), await open()];
  failPosts("down");
  for (const [i, cards] of [["6D"], ["6D", "8C"]].entries()) {
    for (const card of cards) tabs[i].move({ card });
    await once(tabs[i], "waiting");
    tabs[i].close();
    await delay(5);
  }
  failPosts(null);
  await (await open()).settled();
  assert.deepEqual(await log(), ["6D", "8C"]);
  assert.deepEqual(
    [problems.flatMap(({ dropped }) => dropped.map(label)), stored.size],
    [["6D"], 0],
  );
});

test("a tab that wakes after its outbox was taken sends none of it again", async (t) => {
  const { open, failPosts, log, problems, stored } = await setUp(t);
  const sleeper = await open();
  failPosts("down");
  sleeper.move({ card: "8C" });
  sleeper.undo();
  sleeper.move({ card: "6D" });
  await once(sleeper, "waiting");
  const taker = await open();
  failPosts(null);
  await taker.settled();
  sleeper.move({ card: "8S" });
  await sleeper.settled();
  assert.deepEqual([await log(), problems, stored.size], [["8C", "undo", "6D", "8S"], [], 0]);
});

test("actions whose answer was lost are not repeated after a merge has ended their key", async (t) => {
  useStorage(t);
  const [proxy, account] = await Promise.all([startProxy(url), newPlayer()]);
  t.after(proxy.close);
  const guest = new Seahaven({ url: proxy.url });
  const game = await guest.deal({ deal: "1" });
  game.move({ card: "8C" });
  await game.settled();
  proxy.fault = () => "lost";
  game.move({ card: "6D" });
  game.undo();
  await once(game, "waiting");
  game.move({ card: "8S" });
  game.close();
  await account.direct.request("POST", "/v1/me/merge", { body: { token: guest.guestToken } });
  proxy.fault = () => null;
  await (await new Seahaven({ url: proxy.url, token: account.token }).game(game.id)).settled();
  assert.deepEqual(await cardsIn(account.direct, game), ["8C", "6D", "undo", "8S"]);
});

test("what was left in a game that is not opened again is sent too", async (t) => {
  const { open, failPosts, log, proxy, token, stored } = await setUp(t);
  const game = await open();
  failPosts("down");
  game.move({ card: "8C" });
  game.close();
  failPosts(null);
  const stranger = new Seahaven({ url: proxy.url, token: (await newPlayer()).token });
  assert.deepEqual([await stranger.sendLeftActions(), stored.size], [[], 1]);
  assert.deepEqual(await new Seahaven({ url: proxy.url, token }).sendLeftActions(), []);
  assert.deepEqual([await log(), stored.size], [["8C"], 0]);
});

test("a stand-in guest is merged in once the displaced token works again", async (t) => {
  useStorage(t);
  const proxy = await startProxy(url);
  t.after(proxy.close);
  const api = new Seahaven({ url: proxy.url });
  const first = await api.deal();
  const token = api.guestToken;
  proxy.fault = ({ headers }) => (headers.authorization?.endsWith(token) ? 401 : null);
  const second = await api.deal();
  assert.notEqual(api.guestToken, token);

  proxy.fault = () => null;
  const later = new Seahaven({ url: proxy.url });
  const { items } = await later.request("GET", "/v1/games");
  assert.deepEqual([items.map(({ id }) => id), later.guestToken], [[second.id, first.id], token]);
});

for (const room of ["none", "for no more than there is"]) {
  test(`a guest outlasts a 401 while storage has room ${room}`, async (t) => {
    const stored = useStorage(t);
    const proxy = await startProxy(url);
    t.after(proxy.close);
    const api = new Seahaven({ url: proxy.url });
    const { id } = await api.request("GET", "/v1/me");
    const token = api.guestToken;
    const quota = room === "none" ? 0 : JSON.stringify([...stored]).length;
    localStorage.setItem = (name, value) => {
      const size = JSON.stringify([...new Map(stored).set(name, value)]).length;
      if (size > quota) throw new DOMException("Full", "QuotaExceededError");
      stored.set(name, value);
    };
    proxy.fault = ({ headers }) => (headers.authorization?.endsWith(token) ? 401 : null);
    assert.notEqual((await api.request("GET", "/v1/me")).id, id);

    proxy.fault = () => null;
    assert.equal((await new Seahaven({ url: proxy.url }).request("GET", "/v1/me")).id, id);
  });
}
