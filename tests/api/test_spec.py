import pytest
from openapi_spec_validator import validate

from seahaven_towers.api import create_app
from seahaven_towers.model.refusals import Code
from tests.support.contract import OPERATIONS, SPEC, check_value
from tests.support.reference import ROOT
from tests.support.servers import run_command


def test_the_committed_spec_is_current():
    committed = (ROOT / "openapi.yaml").read_text("utf-8")
    assert run_command("openapi").stdout == committed, "Run `make spec`."


def test_the_spec_is_valid_and_is_served(open_api, open_database, sqlite_url):
    validate(SPEC)
    api = open_api(open_database(sqlite_url))
    assert api.get("/openapi.json") == SPEC
    assert api.send("GET", "/openapi.yaml").content == (ROOT / "openapi.yaml").read_bytes()


def test_no_route_escapes_the_spec(monkeypatch, sqlite_url):
    monkeypatch.setenv("SEAHAVEN_DATABASE_URL", sqlite_url)
    rules = create_app().url_map.iter_rules()
    routed = {rule.endpoint for rule in rules if rule.rule.startswith("/v1")}
    assert routed == {op["operationId"] for (_, path), op in OPERATIONS.items() if "/v1" in path}


@pytest.mark.parametrize("operation", OPERATIONS.values(), ids=lambda each: each["operationId"])
def test_each_operation_is_described_with_valid_examples(operation):
    assert operation["summary"]
    assert operation["description"]
    for parameter in operation.get("parameters", ()):
        if parameter.get("in") == "path":
            check_value(parameter["schema"], parameter["example"])
    successes = [each for status, each in operation["responses"].items() if status < "400"]
    for part in (operation.get("requestBody", {}), *successes):
        for content in list(part.get("content", {}).values())[:1]:
            if content["schema"].get("format") != "binary":
                check_value(content["schema"], content["example"])


def test_every_field_says_what_it_is():
    for name, schema in SPEC["components"]["schemas"].items():
        for field, described in schema.get("properties", {}).items():
            assert described.keys() & {"description", "$ref"}, f"{name}.{field}"


def test_values_that_may_grow_are_left_open():
    schemas = SPEC["components"]["schemas"]
    for name, field in [("Problem", "code"), ("Problem", "reason"), ("Event", "type")]:
        assert schemas[name]["properties"][field].keys() == {"type", "description"}
    assert all(code in schemas["Problem"]["properties"]["code"]["description"] for code in Code)
    assert "additionalProperties" not in schemas["Game"]


def test_the_spec_says_that_metrics_need_their_own_token():
    assert SPEC["paths"]["/metrics"]["get"]["security"] == [{"metrics": []}]
    assert SPEC["components"]["securitySchemes"]["metrics"]["scheme"] == "bearer"
