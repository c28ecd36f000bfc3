// The card faces. Every English mark is a path, so they are the same whatever fonts a device has.

import { svg } from "../dom.js";

/** Filled, in a box of 20 by 20. @type {Record<string, string>} */
const PIPS = {
  C: "M7 8.3A4.6 4.6 0 1 1 13 8.3A4.6 4.6 0 1 1 11 13.6Q11.2 18 13.8 20H6.2Q8.8 18 9 13.6A4.6 4.6 0 1 1 7 8.3Z",
  D: "M10 0Q13.6 5.5 18.3 10Q13.6 14.5 10 20Q6.4 14.5 1.7 10Q6.4 5.5 10 0Z",
  H: "M10 19.8C7 15 .5 11.5 .5 6C.5-.4 8.4-1 10 5C11.6-1 19.5-.4 19.5 6C19.5 11.5 13 15 10 19.8Z",
  S: "M10 0C13 4.5 19 7.5 19 12.2C19 17 13 17.8 11 14.2Q11.2 18 13.8 20H6.2Q8.8 18 9 14.2C7 17.8 1 17 1 12.2C1 7.5 7 4.5 10 0Z",
};

/** By their letters. Stroked, in a box 13 high. @type {Record<string, string>} */
const LETTERS = {
  A: "M-.3 13 4.5 0 9.3 13M1.4 9H7.6",
  2: "M.6 3.2C.8-1 8.3-1.2 8.3 3.5C8.3 6.5 3 9.5 .5 13H8.7",
  3: "M.8 2C2.5-1.2 8 -.4 8 3.1Q8 6 4 6.1Q8.5 6.1 8.5 9.5C8.5 13.6 2 14.2 .4 10.8",
  4: "M6.8 13V0L0 9.4H9.2",
  5: "M7.9 0H1.8L1.1 5.9C4 3.6 8.5 4.8 8.5 8.8C8.5 13.6 2.2 14.2 .5 11",
  6: "M7.4 .4C3-1 .5 2.5 .5 8.8A4 4.2 0 0 0 8.5 8.8A4 3.9 0 0 0 .5 8.8",
  7: "M.4 0H8.6Q4 6.5 3.2 13",
  8: "M4.5 6A3.4 3 0 0 1 4.5 0A3.4 3 0 0 1 4.5 6A4 3.5 0 0 0 4.5 13A4 3.5 0 0 0 4.5 6",
  9: "M1.6 12.6C6 14 8.5 10.5 8.5 4.2A4 4.2 0 0 0 .5 4.2A4 3.9 0 0 0 8.5 4.2",
  10: "M-1.2 1.8 1.1 0V13M8.4 0C3.8 0 3.8 13 8.4 13S13 0 8.4 0Z",
  J: "M3.5 0H7.5V9C7.5 14.2 .7 14.2 .5 9.6",
  Q: "M4.7 0C-1.8 0-1.8 13 4.7 13S11.2 0 4.7 0ZM5.3 9 9.9 14",
  K: "M.7 0V13M8.5 0 .7 8.2M3.6 5.4 9 13",
};

// The rest is in a box of 80 by 88. The court is a harbour's: a boat, a lighthouse and a tower.
/** @type {Record<string, string>} */
const COURT = {
  J: "M38 12V58H15Q30 38 38 12ZM42 20Q62 36 64 58H42ZM13 62H67Q63 70 57 73H23Q17 70 13 62ZM42 9 53 12.5 42 16Z",
  Q: "M40 8 49 17H31ZM34 19H46V28H34ZM29 30H51V34H29ZM33.5 36H46.5L47.3 43 32 50ZM31.4 56 48 48.5 49 57 30 65.5ZM29.4 71 49.6 62.5 51 73H29ZM30 22 9 15V31L30 25ZM50 22 71 15V31L50 25Z",
  K: "M20 27H28V33H36V27H44V33H52V27H60V40L55 44 57 73H46V64A6 6 0 0 0 34 64V73H23L25 44 20 40ZM38 44V52H42V44A2 2 0 0 0 38 44ZM29 22 27 10 34.5 15 40 7 45.5 15 53 10 51 22Z",
};
const WAVES = "M8 79q4-4 8 0t8 0t8 0t8 0t8 0t8 0t8 0t8 0";

// Where the pips go: the heights of the pairs, then the heights of the single ones between them.
/** @type {Record<string, number[][]>} */
const PATTERNS = {
  2: [[], [22, 66]],
  3: [[], [16, 44, 72]],
  4: [[22, 66], []],
  5: [[18, 70], [44]],
  6: [[16, 44, 72], []],
  7: [[16, 44, 72], [30]],
  8: [
    [16, 44, 72],
    [30, 58],
  ],
  9: [[12, 33, 55, 76], [44]],
  T: [
    [12, 33, 55, 76],
    [22, 66],
  ],
};

/**
 * The corner marks, and two middles, of which the style sheet shows the one that suits the size.
 * @param {string} card
 */
export function face(card) {
  const [rank, suit] = card;
  return [
    picture("rank", "-2.5 -1.5 16 17"),
    suitMark(suit, "suit"),
    picture("middle", "0 0 80 88", ...middle(rank, suit)),
    suitMark(suit, "plain-middle"),
  ];
}

/** Another language's letter is set in the device's font. @type {(card: Element, letter: string) => void} */
export function drawLetter(card, letter) {
  const narrowed = { textLength: letter.length > 1 ? 15 : null, lengthAdjust: "spacingAndGlyphs" };
  const mark = Object.hasOwn(LETTERS, letter)
    ? svg("path", { d: LETTERS[letter] })
    : svg("text", { x: 5, y: 13.5, ...narrowed }, letter);
  card.querySelector(".rank")?.replaceChildren(mark);
}

/** @type {(suit: string, name: string) => SVGElement} */
export const suitMark = (suit, name) => picture(name, "0 0 20 20", pip(suit, 10, 10, 20));

/** @type {(rank: string, suit: string) => SVGElement[]} */
function middle(rank, suit) {
  if (rank === "A") return [pip(suit, 40, 42, 50)];
  if (rank in COURT) {
    return [
      svg("rect", { class: "sky", width: 80, height: 88, rx: 6 }),
      svg("path", { d: COURT[rank], "fill-rule": "evenodd" }),
      svg("path", { d: WAVES, class: "waves" }),
    ];
  }
  const [pairs, singles] = PATTERNS[rank];
  const size = pairs.length > 3 ? 18 : 21;
  return [
    ...pairs.flatMap((y) => [pip(suit, 18, y, size), pip(suit, 62, y, size)]),
    ...singles.map((y) => pip(suit, 40, y, size)),
  ];
}

/** @type {(suit: string, x: number, y: number, size: number) => SVGElement} */
function pip(suit, x, y, size) {
  const transform = `translate(${x - size / 2} ${y - size / 2}) scale(${size / 20})`;
  return svg("path", { d: PIPS[suit], transform });
}

/** @type {(name: string, viewBox: string, ...content: SVGElement[]) => SVGElement} */
const picture = (name, viewBox, ...content) =>
  svg("svg", { class: name, viewBox, "aria-hidden": true }, ...content);
