// Every length follows from the board's size, with no script.
/** @type {string} */
export const STYLES = `
.height div { height: min(100dvh, max(62cqw, 380px)); }
.table {
  /* The cards shrink sooner than let a long column hide their ranks. */
  --fitting: calc((100cqh - 1.2em) / (2.65 + 0.325 * var(--longest)));
  --longest: 10; --columns: 10;
  --seahaven_width: min(8.9cqw, 16cqh, 9em, var(--fitting));
  --seahaven_height: calc(var(--seahaven_width) * 1.36);
  --gap: min(var(--seahaven_width) * 0.16, 1cqw);
  --seahaven_radius: calc(var(--seahaven_width) * 0.085);
  --seahaven_fan: calc(var(--seahaven_width) * 0.42);
  --seahaven_index: calc(var(--seahaven_width) * 0.28);
  --seahaven_margin: calc(var(--seahaven_width) * 0.055);
  --clubs: #0b7137; --diamonds: #1558c0; --tint: 11%;
  --glow: var(--seahaven-highlight, #ffbe2e);
  --target: var(--seahaven-target, #3df08f);
  position: relative; isolation: isolate; direction: ltr; display: grid; justify-content: center;
  grid-template: var(--seahaven_height) minmax(0, 1fr) / repeat(var(--columns), var(--seahaven_width));
  gap: max(1.1em, var(--seahaven_width) * 0.24) var(--gap);
  height: 100%; padding: 0.8em 0 0.4em; outline: none;
  user-select: none; -webkit-user-select: none; touch-action: manipulation;
}
.failure:not(:empty) + .table { visibility: hidden; }
/* Containment keeps a move from laying out the cards that it leaves alone. */
.pile { position: relative; contain: size; }
.cell + .foundation { grid-column: -5; }
.slot, .card {
  position: absolute; width: var(--seahaven_width); height: var(--seahaven_height); contain: size layout;
  border-radius: var(--seahaven-radius, var(--seahaven_radius));
}
.slot {
  display: grid; place-items: center; background: #00000022; box-shadow: inset 0 0 0 1.5px;
  color: color-mix(in srgb, currentColor 20%, transparent);
}
.slot svg { width: 46%; fill: currentColor; }
.column .slot { opacity: 0.6; }
[data-kings-only=true] .column .slot::after { content: attr(data-king) / ""; font: 600 calc(var(--seahaven_width) * 0.42) / 1 system-ui, sans-serif; }
/* A finger on any other card may scroll the page. */
.card { touch-action: pan-y pinch-zoom; }
.card.movable { cursor: grab; touch-action: none; }
[data-playable].shows-keys [data-key]::before {
  content: attr(data-key) / ""; position: absolute; inset: auto 0 100%; opacity: 0.8;
  font-size: 0.7em; line-height: 1.2; text-align: center; text-transform: uppercase;
}

/* Where cards are built by suit, each suit has a colour of its own. */
[data-suit=C] { --ink: var(--seahaven-clubs, var(--clubs)); }
[data-suit=D] { --ink: var(--seahaven-diamonds, var(--diamonds)); }
[data-suit=H] { --ink: var(--seahaven-hearts, #c8182b); }
[data-suit=S] { --ink: var(--seahaven-spades, #1b1d24); }
.card {
  --paper: var(--seahaven-card, #fffdf7);
  background: linear-gradient(color-mix(in srgb, var(--ink) var(--tint), var(--paper)), var(--paper) 60%);
  box-shadow: 0 0 0 1px #0b2b2a59, 0 -1px 4px #0000002e;
  color: var(--ink); forced-color-adjust: none;
}
/* With these fixed, a card that becomes movable restyles none of its pips. */
.card svg { cursor: auto; touch-action: none; overflow: visible; position: absolute; fill: currentColor; pointer-events: none; }
.card .rank { top: var(--seahaven_margin); left: var(--seahaven_margin); height: var(--seahaven_index); }
.card .suit { top: calc(var(--seahaven_margin) + var(--seahaven_index) * 0.03); right: calc(var(--seahaven_margin) * 1.3); width: calc(var(--seahaven_index) * 0.88); }
.card .middle { bottom: 5%; left: 9%; width: 82%; max-height: 67%; }
.card .plain-middle { display: none; bottom: 10%; left: 17%; width: 66%; max-height: 50%; }
.card text { fill: currentColor; stroke: none; font: 700 18px var(--seahaven-font, system-ui, sans-serif); text-anchor: middle; }
.card .sky { opacity: 0.1; }
.card :is(.rank, .waves) { fill: none; stroke: currentColor; stroke-width: 2.2; stroke-linecap: round; stroke-linejoin: round; }
/* Where red goes on black there are two colours, and red suits are hollow for those who cannot see them. */
[data-building=other_colour] { --clubs: #1b1d24; --diamonds: #c8182b; }
[data-building=other_colour] .card:is([data-suit=D], [data-suit=H]) :is(.suit, .plain-middle) {
  fill: none; stroke: currentColor; stroke-width: 2.4; stroke-linejoin: round; scale: 0.92;
}
[data-building=other_colour] .card:is([data-suit=C], [data-suit=S]) { --tint: 24%; }
/* Thirteen shadows on one spot would make a blot. */
.foundation .card:not(:last-child) { box-shadow: none; }

/* Small cards trade the pattern of pips for larger corners. */
@container (max-width: 34em) or (max-height: 20em) {
  .table { --seahaven_index: calc(var(--seahaven_width) * 0.38); --seahaven_margin: calc(var(--seahaven_width) * 0.04); }
  .card .middle { display: none; }
  .card .plain-middle { display: block; }
}
/* On a phone the cards are narrow, so they grow taller and spread out to make room for a finger. */
@container (max-width: 34em) and (max-aspect-ratio: 4/3) {
  .table {
    --seahaven_width: min(9.3cqw, 16cqh); --gap: 0.6cqw; --seahaven_radius: 4px;
    --seahaven_height: clamp(var(--seahaven_width) * 1.1, (100cqh - 2.3em - (var(--longest) - 1) * var(--seahaven_width) * 0.5) / 2, var(--seahaven_width) * 1.7);
    --seahaven_fan: calc(var(--seahaven_width) * 1.1);
    --seahaven_index: min(var(--seahaven_width) * 0.49, (100cqh - 2.3em - 2 * var(--seahaven_height)) / (var(--longest) - 1));
  }
  .card .rank { top: 2px; }
  .card .suit { top: 3px; width: calc(var(--seahaven_index) * 0.82); }
  .column .card:not(:last-child, .dragged) .plain-middle { opacity: 0; }
}

/* Eight columns grow long in most games. So the corners shrink to fit first, and the cards only after that. */
.table[data-columns="8"] {
  --columns: 8;
  --tallest: max(10cqh, (100cqh - 2.3em - (var(--longest) - 1) * 0.85em) / 2);
  --seahaven_width: min(11.1cqw, 17.5cqh, 10em, var(--tallest) / 1.1);
  --seahaven_height: min(var(--seahaven_width) * 1.27, var(--tallest));
  --seahaven_fan: calc(var(--corner) * 1.3);
  --fanned: calc(100cqh - 1.2em - max(1.1em, var(--seahaven_width) * 0.24) - 2 * var(--seahaven_height));
  --strip: calc(var(--fanned) / (var(--longest) - 1));
  --corner: max(0.85em, var(--seahaven_width) * 0.27);
  --seahaven_index: min(var(--corner), var(--strip) * 0.92);
  --seahaven_margin: min(var(--seahaven_width) * 0.05, (var(--strip) - var(--seahaven_index)) / 2);
  /* Any width to spare sets the cells apart from the foundations. */
  --apart: clamp(0px, (100cqw - var(--columns) * (var(--seahaven_width) + var(--gap))) / 2 - 0.15em, var(--seahaven_width) * 0.2);
  .cell { right: var(--apart); }
  .foundation { left: var(--apart); }
  .card .rank { top: var(--seahaven_margin); left: calc(var(--seahaven_width) * 0.05); }
  .card .suit { top: calc(var(--seahaven_margin) + var(--seahaven_index) * 0.05); right: calc(var(--seahaven_width) * 0.07); }
  .column .card:not(:last-child, .dragged) .plain-middle { opacity: 0; }
  @container (max-width: 34em) or (max-height: 20em) { --corner: calc(var(--seahaven_width) * 0.4); }
  @container (max-width: 34em) and (max-aspect-ratio: 4/3) {
    --seahaven_width: min(11.7cqw, 17.5cqh); --seahaven_height: min(var(--seahaven_width) * 1.5, var(--tallest));
    --seahaven_fan: calc(var(--seahaven_width) * 0.9); --corner: calc(var(--seahaven_width) * 0.46);
  }
}
/* On a low screen the cells and the foundations go beside the columns, which get the whole height. */
@media (max-height: 30em) and (orientation: landscape) {
  @container (min-width: 26em) { .table[data-columns="8"] {
    --columns: 12; --gap: 0.5cqw;
    --seahaven_width: min(7.55cqw, 22cqh);
    --seahaven_height: clamp(var(--seahaven_width) * 0.7, 100cqh - 0.8em - (var(--longest) - 1) * 0.73em, var(--seahaven_width) * 1.2);
    --seahaven_fan: calc(var(--seahaven_width) * 0.6); --corner: calc(var(--seahaven_width) * 0.4);
    --fanned: calc(100cqh - 0.8em - var(--seahaven_height));
    padding-block: 0.7em 0.1em;
    .column { grid-row: 1 / 3; }
    .pile:not(.column) { grid-row: 1; height: var(--seahaven_height); }
    .pile:not(.column):is(:nth-child(4n + 3), :nth-child(4n)) { grid-row: 2; }
    .cell { grid-column: 1; }
    .cell:nth-child(even) { grid-column: 2; }
    .foundation { grid-column: 11; }
    .foundation:nth-child(even) { grid-column: 12; }
    .card .middle { display: none; }
    .card .plain-middle { display: block; }
  } }
}

/* Hatched, so that it does not rest on colour. */
.card.frozen { background: repeating-linear-gradient(135deg, #35607a55 0 1.5px, #0000 1.5px 6px) var(--seahaven-frozen, #c5dbe8); }
/* The two cards that a lesson names. A border outside would seem to mark the cards on them too. */
.card:is(.needed, .blocker) {
  --mark: var(--seahaven-needed, #9b30ff);
  background: color-mix(in srgb, var(--mark) 35%, var(--paper)); outline: 2px solid var(--mark); outline-offset: -2px;
}
.card.blocker { --mark: var(--seahaven-blocker, #ff5a00); outline-style: dashed; }
.card.lifted { translate: 0 -3px; }
.card.dragged { z-index: 1000000; }
.card:is(.lifted, .dragged) { box-shadow: 0 0 0 1px #0b2b2a59, 0 0.3em 0.9em #0007; }
.pile:is(.legal, .hinted) > :is(.card, .slot):last-child { box-shadow: 0 0 0 3px var(--target), 0 0 1em 1px var(--target); opacity: 1; }
.pile.legal.aimed > :is(.card, .slot):last-child { box-shadow: 0 0 0 4px #fff, 0 0 1.5em 5px var(--target); }
.table .pile .card.card.hinted {
  background: color-mix(in srgb, var(--glow) 30%, var(--paper));
  box-shadow: 0 0 0 3px var(--glow), 0 0 1.1em 1px var(--glow);
}
.table:focus-visible { outline: 2px solid color-mix(in srgb, currentColor 30%, transparent); outline-offset: -2px; }
.table :is(.card, .slot):focus-visible { outline: 3px solid var(--seahaven-focus, #ff9d1e); outline-offset: 0; opacity: 1; }

.celebration { position: absolute; inset: 0; z-index: 2000000; pointer-events: none; }
.celebration > * { position: absolute; opacity: 0; }
.confetti { width: max(1em, var(--seahaven_width) * 0.25); fill: color-mix(in srgb, var(--ink) 55%, white); }
`;

/** @type {WeakSet<Document>} */
const registered = new WeakSet();

/** A registered length is worked out once for the table, and not again for each card. @param {Document} page */
export function registerLengths(page) {
  if (registered.has(page)) return;
  registered.add(page);
  for (const name of ["width", "height", "fan", "index", "margin", "radius"]) {
    const length = { syntax: "<length>", inherits: true, initialValue: "0px" };
    try {
      page.defaultView?.CSS.registerProperty({ name: `--seahaven_${name}`, ...length });
    } catch {
      // It only saves time, and a frame's own copy of the kit may have done it.
    }
  }
}
