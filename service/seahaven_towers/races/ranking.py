"""How an entrant's row follows from their game. Pure."""

from datetime import datetime, timedelta

from ..model import Game, Player, Status
from ..model.races import Entrant, EntrantState, Race, RankBy, Score, Tier


def entered(race: Race, player: Player, at: datetime) -> Entrant:
    return Entrant(race.id, player, Score(Tier.READY, 0, 0, at, player.id))


def dealt(race: Race, entrant: Entrant, game: Game) -> Entrant:
    assert race.ends_at
    deadline = min(game.created_at + timedelta(seconds=race.settings.time_limit), race.ends_at)
    playing = entrant._replace(deadline=deadline, game_id=game.public_id)
    return played(race.settings.rank_by, playing, game)


def played(rank_by: RankBy, entrant: Entrant, game: Game) -> Entrant:
    home, at, player_id = game.head.cards_home, game.updated_at, entrant.player.id
    if entrant.state is EntrantState.READY or home != entrant.cards_home:
        entrant = entrant._replace(
            cards_home=home, score=Score(Tier.DEALT, -home, 0, at, player_id)
        )
    if game.status is Status.WON:
        taken, moves = round((at - game.created_at).total_seconds() * 1000), game.head.card_moves
        figures = (taken, moves) if rank_by is RankBy.SECONDS else (moves, taken)
        score = Score(Tier.WON, *figures, at, player_id)
        entrant = entrant._replace(milliseconds=taken, card_moves=moves, score=score)
    return entrant._replace(state=EntrantState(game.status))
