// How cards travel. The style sheet decides where a card lies; this only shows it getting there.

const FLIGHT_MS = 240;
const EASING = "cubic-bezier(.25, .7, .3, 1)";
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
const flights = new WeakMap();
let altitude = 100;

/** A hidden tab's timers crawl, so it skips animation too. */
export const isStill = () => reducedMotion.matches || document.hidden;

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Makes a change to the page, and glides each card from where it was to where that leaves it. */
export function glide(cards, change, { stagger = 0 } = {}) {
  const before = cards.map((card) => card.getBoundingClientRect());
  cards.forEach(ground);
  change();
  if (isStill()) return;
  const after = cards.map((card) => card.getBoundingClientRect());
  cards.forEach((card, i) => {
    const [x, y] = [before[i].x - after[i].x, before[i].y - after[i].y];
    if (x || y) fly(card, x, y, i * stagger);
  });
}

/** Ends a card's flight, leaving it where it belongs. */
export function ground(card) {
  flights.get(card)?.cancel();
  card.classList.remove("flying");
}

export function shake(card) {
  if (!isStill()) card.animate({ rotate: ["0deg", "-4deg", "4deg", "-2deg", "0deg"] }, 260);
}

function fly(card, x, y, delay) {
  card.classList.add("flying");
  // Later cards land on earlier ones, so they must fly above them.
  card.style.setProperty("--altitude", altitude++);
  const flight = card.animate(
    { translate: [`${x}px ${y}px`, "0 0"] },
    // Added, since a card can land on one that is being dragged.
    { duration: FLIGHT_MS, delay, easing: EASING, fill: "backwards", composite: "add" },
  );
  flight.onfinish = () => flights.get(card) === flight && card.classList.remove("flying");
  flights.set(card, flight);
}
