import assert from "node:assert/strict";
import { test } from "node:test";
import { legalMoves, play } from "../../kit/rules.js";

const eightColumns = {
  columns: [["KS"], [], [], [], [], [], [], []],
  cells: [null, null, null, null],
  foundations: { C: 13, D: 13, H: 13, S: 12 },
};

test("a position whose variant does not have its columns is refused", () => {
  const refusal = { code: "invalid_request", detail: /variant must name a game of 8 columns/ };
  for (const variant of [undefined, "seahaven", "spider", "constructor"]) {
    assert.throws(() => legalMoves({ ...eightColumns, variant }), refusal);
    assert.throws(() => play({ ...eightColumns, variant }, { card: "KS" }), refusal);
  }
});

test("runs cannot be turned off in Relaxed Seahaven", () => {
  const columns = [...eightColumns.columns, [], []];
  const position = { ...eightColumns, columns, variant: "relaxed_seahaven" };
  assert.throws(() => legalMoves(position, { sequence_moves: false }), { code: "invalid_request" });
});
