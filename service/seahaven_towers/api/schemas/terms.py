"""Phrases that explain this project's terms, so that each description can be read on its own."""

CARD_MOVE = "A card move is one card going from one place to another, automatic moves included."
FIRST_TRY = (
    "A player's first try at a deal is the first game of that deal in which they made a move or"
    " took a hint."
)
GAVE_UP = "the solver reached its search limit"
KEY_ALONE = "an application's key sent without `Seahaven-Player`"
OR_UNKNOWN = f"It is `unknown` if {GAVE_UP} before it could tell."
RUN = "a run (a descending sequence of cards at the end of a column)"
