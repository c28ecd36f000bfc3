"""For tests that call below the API."""

from seahaven_towers.api.admission import usage
from seahaven_towers.api.admission.usage import Usage
from seahaven_towers.model import Credentials
from seahaven_towers.players.credentials import KEY_PREFIX, hash_of
from seahaven_towers.solver import Budget
from seahaven_towers.store.working_time import add_working_time
from seahaven_towers.tables import rows
from seahaven_towers.writes.loading import Loader


def caller_of(database, client):
    secret, named = client.secret, client.headers.get("Seahaven-Player")
    loader = Loader(database, Credentials(hash_of(secret), secret.startswith(KEY_PREFIX), named))
    loader.load()
    return loader.caller


def once_before(monkeypatch, owner, name, act):
    """Has `act` run just before the next call of a function, as a concurrent request might."""
    function = getattr(owner, name)

    def act_and_call(*arguments, **options):
        monkeypatch.setattr(owner, name, function)
        act()
        return function(*arguments, **options)

    monkeypatch.setattr(owner, name, act_and_call)


def limit_searches(monkeypatch, states):
    """Give every search of a request so many states."""
    monkeypatch.setattr(Usage, "search", lambda _, run, budget=None: run(Budget(states)))
    monkeypatch.setattr(rows, "ample_budget", lambda: Budget(states))


def limit_quick_searches(monkeypatch, states):
    """Make every search heavy that takes more than so many states."""
    for name in ("QUICK_STATES", "QUICK_PROOF_STATES"):
        monkeypatch.setattr(usage, name, states)


def make_slow(monkeypatch, owner, name, seconds):
    """Has each call of a function count as so much working time. Gives a list of the calls."""
    function, calls = getattr(owner, name), []

    def slowly(*arguments, **options):
        calls.append(arguments)
        add_working_time(seconds)
        return function(*arguments, **options)

    monkeypatch.setattr(owner, name, slowly)
    return calls
