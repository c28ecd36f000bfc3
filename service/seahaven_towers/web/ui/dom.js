// Builds elements. Strings become text nodes, never markup, so a player's name is safe anywhere.

import { inPlayersWords } from "./problems.js";

export const byId = (id) => document.getElementById(id);

/** `el("a", {href, onclick}, "text", child)`. Attributes and children that are null are left out. */
export const el = (tag, attributes, ...children) =>
  fill(document.createElement(tag), attributes, children);

export const button = (label, onclick, kind = "") =>
  el("button", { type: "button", class: `button ${kind}`, onclick }, label);

/** What stands in for a list or a view that has nothing to show. */
export const empty = (text, attributes = {}) => el("p", { class: "empty", ...attributes }, text);

/** A row of figures, from `{label: value}`. */
export function figures(values) {
  const figure = ([label, value]) => el("div", {}, el("dt", {}, label), el("dd", {}, value));
  return el("dl", { class: "figures" }, Object.entries(values).map(figure));
}

export function dataTable(headings, rows) {
  const head = el(
    "tr",
    {},
    headings.map((heading) => el("th", { scope: "col" }, heading)),
  );
  return el("table", {}, el("thead", {}, head), el("tbody", {}, rows));
}

export const dataRow = (cells, attributes = {}) =>
  el(
    "tr",
    attributes,
    cells.map((cell) => el("td", {}, cell)),
  );

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element[name] = value;
    else if (value != null) element.setAttribute(name, value);
  }
  element.append(...children.flat().filter((child) => child != null));
  return element;
}

/** A line for why a button's action failed. `attempt` makes the button's handler. */
export function failureLine(text = "") {
  const line = el("p", { class: "error", role: "alert" }, text);
  const attempt = (action) => async (event) => {
    const pressed = event.currentTarget;
    pressed.disabled = true;
    line.textContent = "";
    await action().catch((problem) => (line.textContent = inPlayersWords(problem)));
    pressed.disabled = false;
  };
  return { line, attempt };
}
