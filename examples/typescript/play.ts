// Wins a game through generated types. docs/guides/generated-clients.md shows how.

import createClient from "openapi-fetch";
import type { components, paths } from "./seahaven.js";

type Game = components["schemas"]["Game"];
type Problem = components["schemas"]["Problem"];

async function succeed<T>(request: Promise<{ data?: T; error?: Problem }>): Promise<T> {
  const { data, error } = await request;
  if (data === undefined) throw new Error(error?.detail);
  return data;
}

const baseUrl = process.argv[2] ?? "http://127.0.0.1:8000";
const guest = await succeed(createClient<paths>({ baseUrl }).POST("/v1/players"));
const api = createClient<paths>({ baseUrl, headers: { Authorization: `Bearer ${guest.token}` } });

let game: Game = await succeed(api.POST("/v1/games", { body: { difficulty: "hard" } }));
const path = { id: game.id };

while (game.status === "playing") {
  const hint = await succeed(api.POST("/v1/games/{id}/hint", { params: { path } }));
  if (hint.move === null) throw new Error(`The game is ${hint.verdict}.`);
  game = await succeed(
    api.POST("/v1/games/{id}/moves", {
      params: { path, header: { "Idempotency-Key": crypto.randomUUID() } },
      body: { ...hint.move, version: game.version },
    }),
  );
}
console.log(`Deal ${game.deal}: ${game.status} in ${game.counts.moves} moves.`);
