// A site's own unit tests import the kit where there is only the outline of a browser.

import assert from "node:assert/strict";
import { test } from "node:test";
import { JSDOM, VirtualConsole } from "jsdom";

test("under jsdom the kit defines its elements, and they can be put on the page", async () => {
  const errors = [];
  const virtualConsole = new VirtualConsole().on("jsdomError", (error) => errors.push(error));
  const { window } = new JSDOM("<seahaven-board></seahaven-board>", { virtualConsole });
  for (const name of ["document", "customElements", "HTMLElement", "AbortController"]) {
    globalThis[name] = window[name];
  }
  const { BoardElement, GameElement } = await import("../../kit/seahaven.js");
  const game = document.body.appendChild(document.createElement("seahaven-game"));
  game.remove();
  assert.ok(game instanceof GameElement);
  assert.ok(document.querySelector("seahaven-board") instanceof BoardElement);
  assert.deepEqual(errors, []);
});
