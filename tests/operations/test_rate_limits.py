import time
from itertools import count

import pytest

from seahaven_towers.players import applications
from tests.support.processes import frozen
from tests.support.services import wait_until

pytestmark = pytest.mark.usefixtures("only_added_time")


@pytest.fixture
def database(open_database, sqlite_url):
    return open_database(sqlite_url)


@pytest.fixture
def limited(open_api, database):
    return lambda rate_limit="100/hour", **more: open_api(database, rate_limit=rate_limit, **more)


def statuses(client, times, method="GET", path="/v1/me", **options):
    return [client.send(method, path, **options).status_code for _ in range(times)]


def new_guest(api, address=None):
    headers = {"X-Forwarded-For": address} if address else {}
    return api.send("POST", "/v1/players", {}, headers=headers).status_code


def test_each_player_has_one_allowance_over_all_routes_and_tokens(limited, database):
    api, key = limited("3/hour"), applications.create(database, "bot")
    guest, other, ann = api.guest(), api.guest(), api.with_token(key, "ann")
    for player in (guest, ann):
        second_device = api.with_token(player.post("/v1/me/tokens")["token"])
        assert statuses(player, 1, path="/v1/deals/1") == [200]
        assert statuses(second_device, 2) == [200, 429]
        assert player.refused("POST", "/v1/games", {})["code"] == "rate_limited"
    assert statuses(other, 1) == statuses(ann.acting_as("bob"), 1) == [200]
    assert api.with_token(key).get("/v1/games")["items"] == []


def test_invented_tokens_share_their_address_allowance(limited):
    api = limited("4/hour")
    guest = api.guest()
    invented = ["seahaven_token_1", "seahaven_key_2", "3", "seahaven_token_4"]
    found = [api.with_token(secret).send("GET", "/v1/me").status_code for secret in invented]
    assert found == [401, 401, 401, 429]
    assert statuses(api.with_token("5"), 1, "POST", "/v1/validate", body={"deal": 1}) == [429]
    assert statuses(guest, 1) == [200]


def test_making_guests_is_limited_by_address_whatever_the_token(limited):
    api = limited(guest_rate_limit="2/hour")
    guest = api.guest()
    assert [new_guest(guest), new_guest(guest), new_guest(api)] == [201, 429, 429]
    assert statuses(guest, 1) == [200]


def test_searches_share_a_limit_that_only_an_application_escapes(limited, database):
    api = limited(search_rate_limit="5/hour")
    searches = [("POST", "/v1/solve", {"deal": 1}), ("GET", "/v1/deals/1"), ("GET", "/v1/daily")]
    searches += [("POST", "/v1/analysis", {"deal": 2}), ("GET", "/v1/deals/2/par")]
    assert [api.send(*search).status_code for search in searches] == [200] * 5
    for client in (api, api.guest(), api.with_token("invented")):
        for search in [*searches, ("GET", "/v1/daily/2025-01-01")]:
            assert client.send(*search).status_code == 429
    assert statuses(api, 1, "POST", "/v1/validate", body={"deal": 1}) == [200]
    bot = api.with_token(applications.create(database, "bot"), "ann")
    assert statuses(bot, 6, path="/v1/deals/1") == [200] * 5 + [429]


@pytest.mark.parametrize(
    ("proxies", "first", "second", "shared"),
    [
        (0, "192.0.2.1", "192.0.2.2", True),
        (1, "192.0.2.1", "192.0.2.2", False),
        (1, "192.0.2.8, 192.0.2.1", "192.0.2.9, 192.0.2.1", True),
        (2, "192.0.2.8, 192.0.2.1", "192.0.2.9, 192.0.2.1", False),
        (2, "192.0.2.1", "192.0.2.2", True),
        (1, "2001:db8::1", "2001:db8::ffff:2", True),
        (1, "2001:db8::1", "2001:db8:0:1::1", False),
        (1, "::ffff:192.0.2.1", "::ffff:192.0.2.2", False),
        (1, "192.0.2.1:5000", "192.0.2.1:5001", True),
        (1, "192.0.2.1:5000", "192.0.2.2:5000", False),
        (1, "[2001:db8::1]:5000", "[2001:db8::2]:5001", True),
        (1, "[2001:db8::1]:5000", "[2001:db8:0:1::1]:5000", False),
        (1, "not:an:address", "not:an:address", True),
    ],
)
def test_forwarded_addresses(limited, proxies, first, second, shared):
    api = limited(guest_rate_limit="1/hour", trusted_proxies=proxies)
    assert [new_guest(api, first), new_guest(api, second)] == [201, 429 if shared else 201]


def test_a_page_on_another_origin_can_read_a_refusal(limited):
    api, origin = limited("1/hour"), {"Origin": "https://game.example"}
    assert statuses(api, 1) == [401]
    response = api.send("GET", "/v1/me", headers=origin)
    assert response.json()["code"] == "rate_limited"
    assert 3500 < int(response.headers["Retry-After"]) <= 3601
    assert response.headers["Access-Control-Allow-Origin"] == "*"
    assert "Retry-After" in response.headers["Access-Control-Expose-Headers"]
    preflight = origin | {"Access-Control-Request-Method": "GET"}
    assert statuses(api, 1, "OPTIONS", headers=preflight) == [200]
    for path in ("/healthz", "/readyz", "/docs"):
        assert statuses(api, 1, path=path) == [200]


@pytest.mark.slow
def test_waiting_for_retry_after_is_enough(limited):
    api = limited(guest_rate_limit="1/second")

    def retry_after():
        return api.send("POST", "/v1/players", {}).headers.get("Retry-After")

    time.sleep(int(wait_until(retry_after, "a refusal")))
    assert new_guest(api) == 201


def test_off_lifts_limits(limited):
    for api in (limited(None, guest_rate_limit="1/hour"), limited(guest_rate_limit=None)):
        assert {new_guest(api) for _ in range(61)} == {201}


@pytest.mark.slow
def test_nodes_share_limits_through_redis_and_play_on_without_it(new_server, redis, database):
    settings = {
        "database_url": str(database),
        "rate_limit": "4/hour",
        "rate_limit_storage": redis.url,
    }
    nodes = [new_server(**settings).start(wait=False) for _ in range(2)]
    for node in nodes:
        node.wait_until_up()
    key = applications.create(database, "bot")
    names = map(str, count())

    def allowance():
        """How many games a new player gets from the two nodes together."""
        name = next(names)
        players = [node.api.with_token(key, name) for node in nodes] * 5
        answers = [player.send("POST", "/v1/games", {"deal": 1}) for player in players]
        for answer in answers:
            assert answer.status_code == 201 or 0 < int(answer.headers["Retry-After"]) <= 3601
        return sum(answer.is_success for answer in answers)

    wait_until(lambda: allowance() == 4, "one allowance", seconds=60)
    refused = [node.api.with_token(key, "last").send("GET", "/v1/me") for node in nodes * 5][-1]
    assert 3500 < int(refused.headers["Retry-After"]) <= 3601
    redis.stop()
    wait_until(lambda: allowance() == 8, "an allowance on each node")
    redis.start()
    wait_until(lambda: allowance() == 4, "one allowance again", seconds=60)
    with frozen(redis.process.pid):
        wait_until(lambda: allowance() == 8, "an allowance on each node again")
    assert all("falling back" in node.log.read_text() for node in nodes)
