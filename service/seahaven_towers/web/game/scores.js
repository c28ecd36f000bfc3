// The one figure that every screen gives a game: its card moves, against its deal's par.

import * as api from "../api/routes.js";
import { counted, scoreName } from "../ui/words.js";
import { showsPar } from "./variants.js";

const pars = new Map();
const showing = new WeakMap();

/** Writes a game's score in an element at once, and again when the par is known. */
export async function showScore(element, game) {
  showing.set(element, game);
  if (!showsPar(game.variant)) {
    element.textContent = counted(game.counts.card_moves, "card move");
    return;
  }
  element.textContent = scoreName(game, null);
  const par = await parOf(game);
  if (showing.get(element) === game) element.textContent = scoreName(game, par);
}

/** Resolves to null if there is none, or if it cannot be had now. */
function parOf({ variant, deal }) {
  const key = `${variant} ${deal}`;
  if (deal && !pars.has(key)) pars.set(key, fetchPar(variant, deal, key));
  return pars.get(key) ?? null;
}

async function fetchPar(variant, deal, key) {
  try {
    return (await api.getPar(variant, deal)).par;
  } catch {
    pars.delete(key);
    return null;
  }
}
