"""What the model is told of each variant: its title, and the rules of a game of it."""

from typing import NamedTuple

from .. import api


class Description(NamedTuple):
    title: str
    building: str
    empty_column: str
    run_limit: str
    autoplay: str
    has_par: bool = True
    """Whether the server tries to prove par for a review."""


_SAME_SUIT = "In a column, a card goes only on the next higher card of its suit, so 8C goes on 9C."
_KINGS_ONLY = "An empty column takes only a King."
_ANY_CARD = "An empty column takes any card."
_AT_ONCE = "A card goes home by itself as soon as it can."
_THROUGH_CELLS_AND_COLUMNS = (
    "One move takes at most (f + 1) * 2^e cards, where f is the number of empty cells, and e is the"
    " number of empty columns other than the one that the run goes to."
)

VARIANTS: dict[api.Variant, Description] = {
    "seahaven": Description(
        title="Seahaven Towers",
        building=_SAME_SUIT,
        empty_column=_KINGS_ONLY,
        run_limit="One move takes at most one card more than there are empty cells.",
        autoplay=_AT_ONCE,
    ),
    "relaxed_seahaven": Description(
        title="Relaxed Seahaven",
        building=_SAME_SUIT,
        empty_column=_KINGS_ONLY,
        run_limit="A run may be of any length, even when the cells are full.",
        autoplay=_AT_ONCE,
    ),
    "bakers_game": Description(
        title="Baker's Game",
        building=_SAME_SUIT,
        empty_column=_ANY_CARD,
        run_limit=_THROUGH_CELLS_AND_COLUMNS,
        autoplay=_AT_ONCE,
    ),
    "freecell": Description(
        title="FreeCell",
        building=(
            "In a column, a card goes only on a next higher card of the other colour. C and S are"
            " black, and D and H are red, so 8C goes on 9D or 9H."
        ),
        empty_column=_ANY_CARD,
        run_limit=_THROUGH_CELLS_AND_COLUMNS,
        autoplay=(
            "A card goes home by itself only when that is safe: an Ace or a 2 as soon as it can,"
            " and any other card once both cards of the other colour and one rank lower are home."
            ' You may send a card home sooner, as in "5H to foundation". A win may need that, but'
            " it can also lose the game, since no card can then lie on it."
        ),
        has_par=False,
    ),
}


def variant_named(given: object) -> object:
    """The variant with this name or title, in any case. Anything else is given back."""
    wanted = str(given).casefold()
    found = (name for name, it in VARIANTS.items() if wanted in (name, it.title.casefold()))
    return next(found, given)


def rules_of(game: api.Game) -> str:
    """They follow the game's own options, since another program may have dealt it."""
    variant, options = VARIANTS[game["variant"]], game["rules"]
    runs = "You move one card at a time."
    if options["sequence_moves"]:
        runs = (
            "A run is some cards at the end of a column, each lying on a card that takes it. To"
            " move it whole to another column, name its highest card and where that card goes."
            f" {variant.run_limit}"
        )
    by_hand = 'No card goes home by itself in this game. Send each, as in "AH to foundation".'
    rules = [
        "All 52 cards lie face up. A card is its rank (A, 2 to 9, T, J, Q, K) and its suit"
        " (C, D, H, S), so TH is the ten of hearts.",
        "You win by getting every card home: onto its suit's foundation, from Ace up to King."
        " No card comes back from there.",
        variant.autoplay if options["autoplay"] else by_hand,
        f"There are {len(game['position']['columns'])} columns and 4 cells. You may move the last"
        " card of a column, or a card in a cell. An empty cell takes any one card.",
        variant.building,
        variant.empty_column,
        runs,
        "Cells are scarce, and a careless move can lose the game, so plan before you fill one.",
    ]
    return "\n".join([f"The rules of {variant.title}:", *(f"- {rule}" for rule in rules)])
