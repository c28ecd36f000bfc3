// The second half of a double click must not act on whatever the first half has uncovered:
// a button behind a dialog, or one that takes the last card's place.

const DOUBLE = { px: 24, ms: 500 };
const CONTROL = "button, a, label, input";

const echoes = new WeakSet();
let press = null;
let tap = null;

const distance = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
const isNear = (later, earlier, { px, ms }) =>
  distance(later, earlier) < px && later.timeStamp - earlier.timeStamp < ms;

/** Whether a `pointerdown` is such a second half. */
const isEcho = (down) => echoes.has(down);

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
