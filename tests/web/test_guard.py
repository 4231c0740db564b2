import signal
import subprocess
import sys

import httpx
import pytest

from indexer.errors import InputError
from pipelines.web.guard import Access
from pipelines.web.server import listen

TOKEN = "a-token-of-some-length"


@pytest.fixture(scope="module")
def guarded(serving, library):
    with serving(library.db, Access.for_address("127.0.0.1", TOKEN, ["Archive.example"])) as client:
        yield client


@pytest.mark.parametrize("host", ["localhost", "LOCALHOST:8000", "localhost.:80", "127.0.0.1:1", "[::1]:8000"])
def test_loopback_names_are_served(client, host):
    assert client.get("/api/archive", headers={"Host": host}).status_code == 200


@pytest.mark.parametrize(
    "host", ["other.example", "localhost.other.example", "127.0.0.1.other.example", "x@localhost", "192.0.2.1", ""]
)
@pytest.mark.parametrize("route", ["/", "/api/archive", "/static/base.css"])
def test_foreign_hosts_are_refused(client, host, route):
    assert client.get(route, headers={"Host": host}).status_code == 400


def test_other_sites_may_link_but_not_embed(client):
    def status(destination):
        headers = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": destination}
        return client.get("/api/videos/1/frame", headers=headers).status_code

    assert [status(destination) for destination in ("document", "image", "iframe", "empty")] == [200, 403, 403, 403]


@pytest.mark.parametrize("route", ["/", "/docs", "/api/videos/1/file", "/nowhere"])
def test_every_answer_has_the_content_policy(client, route):
    headers = client.get(route).headers
    assert headers["content-security-policy"].startswith("default-src 'none'; script-src 'self';")
    assert headers["x-content-type-options"] == "nosniff"
    assert "access-control-allow-origin" not in headers


@pytest.mark.parametrize("host", ["127.0.0.1", "127.0.0.2", "::1", "localhost"])
def test_loopback_needs_no_token(host):
    assert Access.for_address(host) == Access()


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "192.0.2.1", "archive.example"])
def test_any_other_address_gets_a_random_token(host):
    first, second = Access.for_address(host), Access.for_address(host)
    assert len(first.token) >= 32
    assert first.token != second.token


def test_a_name_for_a_proxy_gets_a_token_too():
    assert Access.for_address("127.0.0.1", names=["archive.example"]).token


@pytest.mark.parametrize("token", ["", "short", "has a space in it", "semi;colon-and-more"])
def test_a_weak_or_awkward_token_is_refused(token):
    with pytest.raises(InputError, match="at least 12"):
        Access.for_address("0.0.0.0", token)


@pytest.mark.parametrize("route", ["/", "/docs", "/openapi.json", "/api/archive", "/api/videos/1/file"])
def test_nothing_is_served_without_the_token(guarded, route):
    assert guarded.get(route).status_code == 401
    assert guarded.get(route, params={"token": "wrong-é"}).status_code == 401
    assert guarded.get(route, headers={"Authorization": f"Bearer {TOKEN}x"}).status_code == 401
    assert guarded.get(route, headers={"Authorization": f"Bearer {TOKEN}"}).status_code == 200


def test_a_browser_is_refused_with_a_page_and_a_program_with_json(guarded, client):
    for server, route, status in (guarded, "/library", 401), (client, "/nowhere", 404):
        page, json = server.get(route, headers={"Accept": "text/html"}), server.get(route)
        assert (page.status_code, page.headers["content-type"]) == (status, "text/html; charset=utf-8")
        assert (json.status_code, list(json.json())) == (status, ["detail"])
    assert guarded.get("/static/base.css").status_code == 200
    assert guarded.get("/static/%2e%2e/api/archive").status_code == 404


def test_a_token_does_not_excuse_a_foreign_host(guarded):
    def status(host):
        return guarded.get("/api/archive", params={"token": TOKEN}, headers={"Host": host}).status_code

    assert [status(host) for host in ("archive.example", "192.0.2.1:8000", "other.example")] == [200, 200, 400]


def test_the_token_moves_from_the_link_to_a_cookie(guarded):
    answer = guarded.get("/library", params={"token": TOKEN, "state": "failed"}, follow_redirects=True)
    guarded.cookies.clear()
    assert (answer.status_code, answer.url.raw_path) == (200, b"/library?state=failed")
    assert "HttpOnly" in answer.history[0].headers["set-cookie"]


def test_a_port_in_use_is_named():
    with listen("127.0.0.1", 0) as first, pytest.raises(InputError, match="in use"):
        listen("127.0.0.1", first.getsockname()[1])


def test_the_command_serves_on_loopback_until_interrupted(library):
    command = [sys.executable, "-c", "from pipelines.cli.app import main; main()", "serve", "--port", "0"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*command, "--db", library.db], **pipes) as process:
        try:
            link = process.stdout.readline().strip()
            assert link.startswith("http://127.0.0.1:")
            assert httpx.get(f"{link}api/search?q=harbour", trust_env=False, timeout=60).json()["total"] == 1
        finally:
            process.send_signal(signal.SIGINT)
        assert process.communicate()[1].splitlines() == [f"Serving {library.db}; Ctrl-C stops."]
    assert process.returncode == 130
