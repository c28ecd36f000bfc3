export const STYLES = `
.size { height: min(100dvh, max(70cqw, 520px)); }
.room {
  --panel: var(--seahaven-panel, #0b3332);
  --accent: var(--seahaven-accent, #ffd479);
  display: grid; grid-template: "caption caption" auto "felt felt" minmax(0, 1fr) "messages tools" auto / minmax(0, 1fr) auto;
  height: 100%;
}
.failure:not(:empty) + .room { visibility: hidden; }
header { grid-area: caption; }
.caption {
  display: flex; justify-content: center; gap: 0 1.25em; min-height: 1.9em;
  padding: 0.5em 0.5em 0; font-size: 0.85em; font-variant-numeric: tabular-nums;
}
.felt { grid-area: felt; position: relative; }
seahaven-board { --seahaven-felt: none; position: absolute; inset: 0; }
.over { position: absolute; inset: 0; display: grid; place-content: center; pointer-events: none; }
.panel {
  position: static; display: grid; gap: 0.8em; width: min(26em, 100cqw - 1.5em); max-height: 75cqh; overflow: auto;
  padding: 1.1em; border: 0; border-radius: 0.9em; outline: none; background: var(--panel); color: inherit;
  box-shadow: 0 1em 3em #0008; pointer-events: auto; white-space: pre-line;
}
.panel h2 { margin: 0; font-size: 1.4em; }
section.panel { justify-items: center; }
/* It waits for the last cards to go home. */
@media (prefers-reduced-motion: no-preference) { section.panel { animation: arrive 0.4s 0.8s backwards; } }
@keyframes arrive { from { scale: 0.7; opacity: 0; } }
.buttons { display: flex; flex-wrap: wrap; justify-content: end; gap: 0.5em; }

button, ::slotted(button) { border: 0; border-radius: 0.5em; background: none; color: inherit; font: inherit; cursor: pointer; touch-action: manipulation; }
button:focus-visible { outline: 2px solid var(--seahaven-focus, #ff9d1e); outline-offset: -2px; }
.button { padding: 0.45em 0.9em; box-shadow: inset 0 0 0 1px #8888; font-weight: 600; white-space: nowrap; }
.button:last-child { background: var(--accent); color: var(--panel); box-shadow: none; }

.messages { grid-area: messages; display: grid; align-content: center; min-height: 3em; padding: 0 0.6em; background: var(--panel); }
.message {
  display: flex; align-items: center; gap: 0.5em; width: fit-content; min-height: 2.75em; padding: 0.25em 0.4em 0.25em 0.8em;
  border-radius: 0.6em; background: var(--seahaven-text, #eef8f5); color: var(--panel); font-size: 0.9em; line-height: 1.25;
}
.message p { flex: 1; padding-right: 0.4em; }
.message .button { background: var(--panel); color: var(--seahaven-text, #eef8f5); }
#outage:not(:empty) + #notice { display: none; }

.tools { grid-area: tools; display: flex; background: var(--panel); user-select: none; }
.tools button, .tools ::slotted(button) {
  display: grid; flex: 1; place-items: center; align-content: center; gap: 0.1em;
  min-width: min(5.3em, 14cqw); padding: 0.65em 0 0.5em; font-size: min(0.75em, 3.4cqw);
}
.tools svg { width: 1.85em; height: 1.85em; fill: none; stroke: currentColor; stroke-width: 1.8; stroke-linecap: round; stroke-linejoin: round; }
.tools [aria-disabled=true] { opacity: 0.4; cursor: default; }
@media (hover: hover) { .tools button:hover, .tools ::slotted(button:hover) { background: #8882; } }

@container (max-width: 52em) {
  .room { grid-template: "caption" auto "felt" minmax(0, 1fr) "messages" 3.6em "tools" auto / minmax(0, 1fr); }
  .messages { align-content: end; padding: 0.3em; background: none; z-index: 1; pointer-events: none; }
  .message { width: auto; pointer-events: auto; }
}
/* With no height to spare, the controls go beside the table, and messages over its foot. */
@container (max-height: 27em) and (orientation: landscape) {
  .room { grid-template: "caption tools" auto "felt tools" minmax(0, 1fr) / minmax(0, 1fr) auto; }
  .messages { grid-area: felt; align-self: end; padding: 0.3em; background: none; z-index: 1; pointer-events: none; }
  .message { width: fit-content; pointer-events: auto; }
  .tools { flex-direction: column; }
  .tools button, .tools ::slotted(button) { display: flex; gap: 0.5em; padding: 0 0.9em; }
}
`;
