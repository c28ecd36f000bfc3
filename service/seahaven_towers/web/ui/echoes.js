// The second half of a double click must not act on whatever the first half has uncovered:
// the next card of a column, or a card or button behind a dialog.

const DOUBLE = { px: 24, ms: 500 };
const CONTROL = ".card, button, a, label, input";

const echoes = new WeakSet();
let press = null;
let tap = null;

export const distance = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
export const isNear = (later, earlier, { px, ms }) =>
  distance(later, earlier) < px && later.timeStamp - earlier.timeStamp < ms;

/** Whether a `pointerdown` is such a second half. It may still begin a drag. */
export const isEcho = (down) => echoes.has(down);

export function watchForEchoes() {
  addEventListener("pointerdown", pressed, true);
  addEventListener("pointerup", released, true);
  addEventListener("click", clicked, true);
}

function pressed(down) {
  const repeats = tap && isNear(down, tap.down, DOUBLE);
  if (repeats && controlAt(tap.down) !== tap.control) echoes.add(down);
  press = { down, control: controlAt(down) };
}

function released(up) {
  tap = press && !isEcho(press.down) && distance(up, press.down) < DOUBLE.px ? press : null;
}

function clicked(click) {
  // The keyboard's clicks have no count.
  if (!click.detail || !press || !isEcho(press.down)) return;
  click.preventDefault();
  click.stopPropagation();
}

const controlAt = ({ clientX, clientY }) =>
  document.elementFromPoint(clientX, clientY)?.closest(CONTROL);
