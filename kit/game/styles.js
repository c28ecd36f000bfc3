/** @type {string} */
export const STYLES = `
.height div { height: min(100dvh, max(70cqw, 520px)); }
.root { --panel: var(--seahaven-panel, #0b3332); --accent: var(--seahaven-accent, #ffd479); }
.room {
  display: grid; grid-template: "caption caption" auto "race race" auto "felt felt" minmax(0, 1fr) "messages tools" 4.2em / minmax(0, 1fr) auto;
  height: 100%;
}
.failure:not(:empty) + .room { visibility: hidden; }
.caption {
  grid-area: caption; display: flex; justify-content: center; gap: 0 1.25em; min-height: 1.9em;
  padding: 0.5em 0.5em 0; font-size: 0.85em; font-variant-numeric: tabular-nums; white-space: nowrap;
}
/* One line whatever it says, so that the table holds still. */
.names > *, .caption ::slotted(*) { min-width: 0; overflow: hidden; text-overflow: ellipsis; }
.caption b, .caption ::slotted(b) { flex-shrink: 0; max-width: 100%; }
.names { display: contents; }
.variant:empty { display: none; }
/* With a variant's name, a narrow caption always takes two lines. */
@container (max-width: 34em) or ((max-height: 27em) and (orientation: landscape)) {
  .names:has(.variant:not(:empty)) {
    display: grid; grid-template-columns: auto auto; justify-content: center; gap: 0 0.8em; line-height: 1.2;
    b { grid-area: 1 / 1 / 2 / 3; text-align: center; }
    .variant { text-align: end; }
    :last-child { min-width: max-content; }
  }
}
.felt { grid-area: felt; position: relative; }
seahaven-board { --seahaven-felt: none; position: absolute; inset: 0; }
.over { position: absolute; inset: 0; z-index: 1; display: flex; align-items: center; justify-content: center; padding: 0.3em; pointer-events: none; }
.panel {
  position: static; display: flex; flex-direction: column; gap: min(0.8em, 3cqh); width: min(26em, 100cqw - 1.5em); max-width: 100%; max-height: 100%; margin: 0;
  padding: min(1.1em, 5cqh) 1.1em; border: 0; border-radius: 0.9em; outline: none; background: var(--panel); color: inherit;
  box-shadow: 0 1em 3em #0008; pointer-events: auto; white-space: pre-line;
}
.panel h2 { margin: 0; font-size: 1.4em; }
.panel p { overflow: auto; }
section.panel { align-items: center; }
/* It waits for the last cards to go home. */
@media (prefers-reduced-motion: no-preference) { section.panel { animation: arrive 0.4s 0.8s backwards; } }
@keyframes arrive { from { scale: 0.7; opacity: 0; } }
.buttons { display: flex; flex-wrap: wrap; justify-content: end; gap: 0.5em; }

button, ::slotted(button) { border: 0; border-radius: 0.5em; background: none; color: inherit; font: inherit; cursor: pointer; touch-action: manipulation; }
button:focus-visible { outline: 2px solid var(--seahaven-focus, #ff9d1e); outline-offset: -2px; }
.button { padding: 0.45em 0.9em; box-shadow: inset 0 0 0 1px #8888; font-weight: 600; white-space: nowrap; }
.button:last-child { background: var(--accent); color: var(--panel); box-shadow: none; }

/* Messages have a space of their own, of one size whatever they say. A long one scrolls. */
.messages {
  grid-area: messages; contain: size; display: flex; flex-flow: column; justify-content: center; gap: 0.2em;
  padding: 0.2em 0.6em; background: var(--panel); --paper: var(--seahaven-text, #eef8f5);
  > * { display: flex; min-height: 0; }
  /* A live region must stay on the page, so an empty one only gives up its gap. */
  > :empty { margin-top: -0.2em; }
}
.message {
  display: flex; align-items: center; gap: 0.2em 0.6em; min-width: 0; padding-block: 0.25em; padding-inline: 0.7em 0.35em;
  border-radius: 0.6em; background: var(--paper); color: var(--panel); font-size: 0.9em; line-height: 1.2;
}
.message.quiet { background: none; color: inherit; opacity: 0.75; --paper: #0000; }
.words {
  flex: 1; display: grid; align-items: center; min-height: min(2.1em, 100%); max-height: 100%; padding-inline-end: 0.35em; overflow: auto; overflow-wrap: anywhere;
  p { grid-area: 1 / 1; }
  p:has(+ .passing:not(:empty)) { opacity: 0; }
  .passing:empty { display: none; }
}
.long .words {
  /* A shadow says that there is more, until the text's own end covers it. */
  background: linear-gradient(var(--paper) 0 0) bottom / 100% 0.8em no-repeat local, linear-gradient(#0000, #0006) bottom / 100% 0.7em no-repeat;
  .passing { align-self: start; }
}
.message .buttons { gap: 0.3em; max-width: 60%; &:empty { display: none; } }
.message .button { padding-inline: 0.7em; }
.message .button:last-child { background: var(--panel); color: var(--paper); }

.tools { grid-area: tools; display: flex; background: var(--panel); user-select: none; }
.tools button, .tools ::slotted(button) {
  display: grid; flex: 1; grid-template-columns: minmax(0, 1fr); place-items: center; align-content: center; gap: 0.1em;
  min-width: min(5.3em, 14cqw); padding: 0.65em 0 0.5em; font-size: min(0.75em, 3.4cqw);
}
.tools span { max-width: 100%; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.tools svg { width: 1.85em; height: 1.85em; fill: none; stroke: currentColor; stroke-width: 1.8; stroke-linecap: round; stroke-linejoin: round; }
.tools [aria-disabled=true] { opacity: 0.4; cursor: default; }
@media (hover: hover) { .tools button:hover, .tools ::slotted(button:hover) { background: #8882; } }

.race { grid-area: race; display: flex; align-items: center; justify-content: center; gap: 0.3em 1em; min-height: 2.8em; padding: 0 0.7em; font-size: 0.85em; font-variant-numeric: tabular-nums; white-space: nowrap; }
.race:empty { display: none; }
.race b { color: var(--accent); font-size: 1.2em; line-height: 1.1; text-align: center; white-space: normal; }
.race ol { display: flex; flex: 1 1 14em; max-width: max-content; gap: 0.8em; min-width: 0; margin: 0; padding: 0; }
.race li { display: grid; grid-template-columns: minmax(0, 1fr) auto; gap: 0 0.5em; width: 14em; min-width: 0; overflow: hidden; }
.race bdi { overflow: hidden; text-overflow: ellipsis; }
.race progress { grid-column: span 2; width: 100%; height: 0.8em; accent-color: var(--accent); }
.race.waiting { grid-area: felt; z-index: 1; flex-flow: column wrap; place-content: center; gap: 1em; overflow: hidden; background: var(--panel); font-size: 1.1em; }
.race.waiting ol { flex: none; flex-direction: column; }
@container (width < 32em) { .race:not(.waiting) li:nth-child(n + 3) { display: none; } }

@container (max-width: 68em) {
  .room { grid-template: "caption" auto "race" auto "felt" minmax(0, 1fr) "messages" 5em "tools" auto / minmax(0, 1fr); }
  .messages { justify-content: end; padding: 0.2em 0.3em; background: none; }
  .message { flex: 1; font-size: 0.85em; }
}
/* On a phone a lesson takes the whole width, with its buttons below. */
@container (max-width: 34em) and (orientation: portrait) {
  .room { grid-template-rows: auto auto minmax(0, 1fr) min(25cqh, 10em) auto; }
  .message.long { flex-direction: column; align-items: stretch; font-size: 0.8em; line-height: 1.13; }
  .long .words { flex: 0 1 auto; min-height: 0; }
  .long .buttons { max-width: none; }
}
/* With no height to spare, the controls go beside the table, and the caption beside the messages. */
@container (max-height: 27em) and (orientation: landscape) {
  .room { grid-template: "race race tools" auto "felt felt tools" minmax(0, 1fr) "caption messages tools" 4.1em / fit-content(30%) minmax(0, 1fr) auto; }
  .caption { flex-direction: column; min-width: 0; padding: 0 0.6em; font-size: 0.75em; }
  .messages { padding: 0.15em 0.3em; background: none; }
  .message { padding-block: 0.15em; font-size: 0.75em; line-height: 1.15; }
  /* A long message borrows the caption's place, and its buttons stand in two rows. */
  @container (aspect-ratio < 5/2) {
    .messages:has(.long) { grid-column: 1 / 3; }
    .caption:has(~ .messages .long) { visibility: hidden; }
    #outage:empty + * .long .buttons { display: grid; grid-auto-flow: column; grid-template-rows: auto auto; gap: 0.2em; }
  }
  .tools { flex-direction: column; }
  .tools button, .tools ::slotted(button) { display: flex; gap: 0.5em; padding: 0 0.9em; }
}
/* Wider still, the table keeps the whole height. */
@container (max-height: 27em) and (min-aspect-ratio: 5/2) {
  .room { grid-template: "caption felt tools" auto "race felt tools" auto "messages felt tools" minmax(0, 1fr) / 11em minmax(0, 1fr) auto; }
  .caption { padding-top: 0.6em; }
  .race:not(.waiting), .race:not(.waiting) ol { flex: none; flex-direction: column; gap: 0; max-width: 100%; }
  .race:not(.waiting) li { width: 11em; }
  .race:not(.waiting) li:nth-child(n + 3) { display: none; }
  .message, .message.long { flex-direction: column; align-items: stretch; padding: 0.3em 0.4em; }
  .words { flex: 0 1 auto; min-height: 0; }
  .message .buttons { max-width: none; > * { flex: 1; } }
}
`;
