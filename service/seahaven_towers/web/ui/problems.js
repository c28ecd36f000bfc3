// @ts-check
// What a player is told when something fails, and what they can do about it.

import { messages, Problem } from "../../kit/seahaven.js";

/** An address that leads nowhere, so that trying it again cannot help. */
export class BadLink extends Error {
  /** @param {string} text @param {{label: string, href: string}} [wayOut] */
  constructor(text, wayOut) {
    super(text);
    this.wayOut = wayOut;
  }
}

/** The API's own `detail` is written for programmers. @param {Error} error */
export const inPlayersWords = (error) =>
  error instanceof Problem ? error.describe(messages) : error.message;

/** Whether the same request could succeed later. @param {Problem} problem */
export const isWorthRetrying = ({ status }) => status < 400 || status === 429 || status >= 500;

/** For the `catch` of a request whose address came from a link. @param {Problem} problem */
export function nullIfMissing(problem) {
  if (problem.code === "not_found" || problem.code === "invalid_request") return null;
  throw problem;
}
