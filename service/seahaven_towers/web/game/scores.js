// The one figure that every screen gives a game: its card moves, against its deal's par.

import * as api from "../api/routes.js";
import { scoreName } from "../ui/words.js";

const pars = new Map();
const showing = new WeakMap();

/** Writes a game's score in an element at once, and again when the par is known. */
export async function showScore(element, game) {
  showing.set(element, game);
  element.textContent = scoreName(game, null);
  const par = await parOf(game.deal);
  if (showing.get(element) === game) element.textContent = scoreName(game, par);
}

/** Resolves to null if there is none, or if it cannot be had now. */
function parOf(deal) {
  if (deal && !pars.has(deal)) pars.set(deal, fetchPar(deal));
  return pars.get(deal) ?? null;
}

async function fetchPar(deal) {
  try {
    return (await api.getPar(deal)).par;
  } catch {
    pars.delete(deal);
    return null;
  }
}
