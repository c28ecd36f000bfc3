"""The JSON form of a race, which depends on who is asking."""

from ...model import Caller
from ...model.races import Entrant
from ...races.reading import View
from ...store.ranks import Ranked
from . import Json, player, rules


def race(caller: Caller, view: View) -> Json:
    return race_summary(caller, view) | {"leaders": [row(caller, view, it) for it in view.rows]}


def race_summary(caller: Caller, view: View) -> Json:
    value, _, host, host_is_hidden, rematch, hidden_count = view.overview
    settings, me = value.settings, view.me and view.me.row
    is_host = bool(host and me and host.public_id == me.player.public_id)
    shows_host = host and (is_host or not host_is_hidden)
    is_author = me and me.player.id == value.labelled_by
    metadata = value.metadata if is_author or caller.has_key else {}
    return {
        "id": value.public_id,
        "status": value.status(view.at),
        "host": player(host, private=caller.has_key) if host and shows_host else None,
        **settings._asdict(),
        "rules": rules(settings.rules),
        **({"metadata": metadata} if is_host or caller.has_key else {}),
        "created_at": value.created_at,
        "starts_at": value.starts_at,
        "ends_at": value.ends_at,
        "rematch_of": value.rematch_of,
        "rematch": rematch,
        "deal": str(value.deal) if value.finished else None,
        "par": value.par if value.finished else None,
        "entrant_count": value.entrant_count - hidden_count + bool(me and me.hidden),
        "me": view.me and row(caller, view, view.me),
    }


def row(caller: Caller, view: View, ranked: Ranked[Entrant]) -> Json:
    rank, entrant = ranked
    shows_game = view.overview.race.finished or caller.speaks_for(entrant.player)
    return {
        "rank": rank,
        "player": player(entrant.player, private=caller.has_key),
        "state": entrant.state,
        "cards_home": entrant.cards_home,
        "seconds": None if entrant.milliseconds is None else entrant.milliseconds / 1000,
        "card_moves": entrant.card_moves,
        "deadline": entrant.deadline,
        "game": entrant.game_id if shows_game else None,
    }
