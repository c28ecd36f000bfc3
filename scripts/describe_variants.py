"""Prints the kit's description of the variants, from the server's. `make types` runs it."""

import json
from dataclasses import fields

from seahaven_towers.rules import Variant

HEAD = """\
// The games of the family. `make types` generates this file from the server's rules/variants.py.

/** @import { Variant } from "#api" */

/**
 * @typedef {object} Traits All that one variant can have differently from another.
 * @property {string} title
 * @property {number} columns
 * @property {"same_suit" | "other_colour"} building Which next higher cards a card may lie on.
 * @property {boolean} kings_only Only a King may fill an empty column.
 * @property {boolean} lifts_runs A run of any length moves in one lift.
 * @property {boolean} sequence_moves The default of that rule option.
 * @property {boolean} is_graded It has difficulties and puzzles, and its standings use par.
 */

/** @type {Readonly<Record<Variant, Traits>>} */
export const variants = {"""

print(HEAD)
for variant in Variant:
    traits = {field.name: getattr(variant.traits, field.name) for field in fields(variant.traits)}
    # The kit never deals, so it needs only the number of columns.
    traits["columns"] = traits.pop("dealing").columns
    traits["building"] = traits["building"].name.lower()
    print(f"  {variant}: {{")
    for name, value in traits.items():
        print(f"    {name}: {json.dumps(value)},")
    print("  },")
print("};")
