import re
from dataclasses import fields

import click
import pytest

from seahaven_towers.cli import main
from seahaven_towers.model.operator_error import OperatorError
from seahaven_towers.settings import Settings
from tests.support.manual import page

VARIABLES = {f"SEAHAVEN_{setting.name.upper()}" for setting in fields(Settings)}

_BAD_RATES = ["", "60", "fast", "0/minute", "-1/minute", "5/fortnight", "5/minute;oops"]
BAD = {
    "SEAHAVEN_DATABASE_URL": [
        *("", "seahaven.db", "sqlite://", "sqlite:///", "sqlite:///:memory:"),
        *("mysql://me:hunter2@db/games", "postgresql+asyncpg://db/games"),
    ],
    "SEAHAVEN_GUESTS": ["", "maybe", "1"],
    "SEAHAVEN_CORS_ORIGINS": ["example.com", "https://a.example/play", "*,https://a.example"],
    "SEAHAVEN_RATE_LIMIT": _BAD_RATES,
    "SEAHAVEN_GUEST_RATE_LIMIT": _BAD_RATES,
    "SEAHAVEN_SEARCH_RATE_LIMIT": _BAD_RATES,
    "SEAHAVEN_RATE_LIMIT_STORAGE": [
        *("", "redis://", "memcached://cache", "redis://:hunter2@cache:port"),
        *("redis://cache?socket_timeout=soon", "redis://cache?no_such_option=1"),
        *("redis://cache?protocol=9", "redis://cache?ssl_cert_reqs=none"),
    ],
    "SEAHAVEN_METRICS_TOKEN": ["", "two words", "ü", "false", "On"],
    "SEAHAVEN_TRUSTED_PROXIES": ["", "-1", "1.5", "yes", "²"],
}


@pytest.mark.parametrize("variable", sorted(VARIABLES))
def test_a_bad_setting_is_named_with_what_it_takes(variable):
    for text in BAD[variable]:
        with pytest.raises(OperatorError, match=rf"\A{variable} takes .+\.\Z") as error:
            Settings.from_environment({variable: text})
        assert "hunter2" not in str(error.value)


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("database_url", "postgres://db/games", "postgres://db/games"),
        ("guests", " OFF\n", False),
        ("cors_origins", "https://A.example/, http://b:81", ("https://a.example", "http://b:81")),
        ("cors_origins", "", ()),
        ("rate_limit", "off", None),
        ("rate_limit", "20/second;5000/hour", "20/second;5000/hour"),
        ("rate_limit_storage", "rediss://:secret@cache:1/2", "rediss://:secret@cache:1/2"),
        ("trusted_proxies", "2", 2),
    ],
)
def test_a_good_setting_is_read(name, text, value):
    read = Settings.from_environment({f"SEAHAVEN_{name.upper()}": text})
    assert read == Settings(**{name: value})


def test_every_setting_is_documented_with_its_default():
    documented = dict(
        re.findall(r"^\| `(SEAHAVEN_\w+)` \| `(.*?)` \|", page("reference/server.md"), re.M)
    )
    assert documented.keys() == VARIABLES
    assert Settings.from_environment(documented) == Settings()


def commands(group, prefix=""):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        if isinstance(command, click.Group):
            yield from commands(command, f"{name} ")
        else:
            options = {word for each in command.params for word in each.opts if word[:2] == "--"}
            yield prefix + name, options


def test_every_command_is_in_the_manual_and_has_the_options_that_it_shows():
    rows = re.findall(r"^\| `([a-z]+) ?([a-z\\|]*)(.*?)` \|", page("reference/server.md"), re.M)
    shown = {
        f"{name} {each}".strip() if name != "table" else name: set(re.findall(r"--[a-z-]+", rest))
        for name, subcommands, rest in rows
        for each in subcommands.split("\\|")
    }
    options = dict(commands(main))
    assert shown.keys() == options.keys()
    assert all(shown[name] <= options[name] for name in shown)
