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
export const variants = {
  seahaven: {
    title: "Seahaven Towers",
    building: "same_suit",
    kings_only: true,
    lifts_runs: false,
    sequence_moves: false,
    is_graded: true,
    columns: 10,
  },
  relaxed_seahaven: {
    title: "Relaxed Seahaven",
    building: "same_suit",
    kings_only: true,
    lifts_runs: true,
    sequence_moves: true,
    is_graded: false,
    columns: 10,
  },
  bakers_game: {
    title: "Baker's Game",
    building: "same_suit",
    kings_only: false,
    lifts_runs: false,
    sequence_moves: true,
    is_graded: false,
    columns: 8,
  },
  freecell: {
    title: "FreeCell",
    building: "other_colour",
    kings_only: false,
    lifts_runs: false,
    sequence_moves: true,
    is_graded: false,
    columns: 8,
  },
};
