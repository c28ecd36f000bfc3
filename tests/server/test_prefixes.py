"""The service under a path of another site."""

import re
from urllib.parse import urljoin

import httpx
import pytest
import yaml

pytestmark = pytest.mark.slow

SITE = "http://site.example"


@pytest.fixture(params=["SCRIPT_NAME", "X-Forwarded-Prefix"])
def send(request, new_server, monkeypatch):
    """Sends a request for an address under /sea, as a proxy would pass it on."""
    stripped = request.param == "X-Forwarded-Prefix"
    if not stripped:
        monkeypatch.setenv("SCRIPT_NAME", "/sea")
    server = new_server(trusted_proxies=int(stripped)).start()
    headers = {"Host": "site.example", "X-Forwarded-Prefix": "/sea" if stripped else "/untrusted"}

    def through_the_proxy(address, method="GET", **more):
        assert address.startswith(f"{SITE}/sea")
        path = address.removeprefix(f"{SITE}/sea" if stripped else SITE)
        response = http.request(method, path, headers=more)
        if response.is_redirect:
            return through_the_proxy(urljoin(address, response.headers["Location"]))
        assert response.is_success, address
        return address, response

    with httpx.Client(base_url=server.url, headers=headers, trust_env=False) as http:
        yield through_the_proxy


def test_every_address_that_the_service_gives_holds(send):
    for path in ("/", "/docs", "/docs/"):
        address, page = send(f"{SITE}/sea{path}")
        links = re.findall(r'(?:href=|src=|"url": )"([^"#]+)"', page.text)
        assert len(links) > 5
        for link in links:
            send(urljoin(address, link))

    for name in ("openapi.json", "openapi.yaml"):
        spec = yaml.load(send(f"{SITE}/sea/{name}")[1].text, yaml.CSafeLoader)
        assert spec["servers"] == [{"url": "/sea"}]

    token = {"Authorization": f"Bearer {send(f'{SITE}/sea/v1/players', 'POST')[1].json()['token']}"}
    address, made = send(f"{SITE}/sea/v1/games", "POST", **token)
    assert send(urljoin(address, made.headers["Location"]), **token)[1].json()["version"] == 0


def test_the_banner_and_the_answer_for_no_route_name_the_prefix(new_server, monkeypatch):
    monkeypatch.setenv("SCRIPT_NAME", "/sea")
    server = new_server().start()
    assert f"{server.url}/sea/docs" in server.log.read_text()
    detail = server.api.refused("GET", "/sea/games")["detail"]
    assert "/sea/v1, and /sea/docs lists them" in detail
