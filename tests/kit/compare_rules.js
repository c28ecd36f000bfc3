// Reads a position a line, with what the server's rules make of it, and holds the kit's to that.

import assert from "node:assert/strict";
import { createInterface } from "node:readline";
import { stepsBack } from "../../kit/rules/runs.js";
import { legalMoves, play } from "../../kit/rules.js";

function outcome(position, request, rules) {
  try {
    const played = play(position, request, rules);
    const back = stepsBack(position, played.steps);
    assert.deepEqual(stepsBack(position, back), played.steps);
    return [played.position, played.steps.map(Object.values), back.map(Object.values)];
  } catch ({ reason, detail, limit = null }) {
    return [reason, detail, limit];
  }
}

let compared = 0;
for await (const line of createInterface(process.stdin)) {
  const [position, rules, requests, expected] = JSON.parse(line);
  const outcomes = requests.map((request) => outcome(position, request, rules));
  const found = [legalMoves(position, rules).map(Object.values), outcomes, position];
  // Comparing text is quicker, and `deepEqual` then says what differs.
  if (JSON.stringify(found) !== JSON.stringify(expected)) assert.deepEqual(found, expected, line);
  compared++;
}
console.log(compared);
