import { StrictMode, useState } from "react";
import { createRoot } from "react-dom/client";
import "seahaven-towers";

const { server } = await (await fetch("/api/settings")).json();

// The element asks whenever it is mounted or given a function, so it follows a change of user.
async function token(): Promise<string> {
  const response = await fetch("/api/token", { method: "POST" });
  if (!response.ok) throw new Error("The site gave no token.");
  return (await response.json()).token;
}

function Club() {
  const [difficulty, setDifficulty] = useState("easy");
  const [wins, setWins] = useState(0);
  return (
    <>
      <header>
        <h1>The Patience Club</h1>
        <p>Wins on this visit: {wins}</p>
        <select
          aria-label="Difficulty"
          value={difficulty}
          onChange={(event) => setDifficulty(event.target.value)}
        >
          <option>easy</option>
          <option>medium</option>
          <option>hard</option>
        </select>
      </header>
      <seahaven-game
        server={server}
        token={token}
        difficulty={difficulty}
        onseahaven-finish={({ detail: game }) => game.status === "won" && setWins(wins + 1)}
      />
    </>
  );
}

createRoot(document.body).render(
  <StrictMode>
    <Club />
  </StrictMode>,
);
