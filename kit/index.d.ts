import type { BoardElement, GameElement } from "./types/seahaven.js";

export * from "./types/seahaven.js";

declare global {
  interface HTMLElementTagNameMap {
    "seahaven-board": BoardElement;
    "seahaven-game": GameElement;
  }
}
