import type { Game, GameElement } from "seahaven-towers";

declare module "react" {
  namespace JSX {
    interface IntrinsicElements {
      "seahaven-game": Partial<Pick<GameElement, "server" | "token" | "difficulty">> & {
        "onseahaven-finish"?: (event: CustomEvent<Game>) => void;
      };
    }
  }
}
