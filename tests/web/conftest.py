"""One archive of drawn files, one server and one browser for all the tests of the web page."""

import shutil
import threading
from contextlib import contextmanager

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from indexer import Archive
from pipelines.web.guard import Access
from pipelines.web.server import build_server, listen
from tests.web.library import fill_archive

PATIENCE_SECONDS = 60  # reached only by a failure, however busy the machine
# The hash of the empty style that Playwright adds for a screenshot in Firefox, and that the content policy refuses.
SCREENSHOT_STYLE = "sha256-YjaKGiklmzC6wjXA513HAMmzus8VE61XCOT+SmwNZWA="

# Each browser's program names, and the options that keep it from calling anything but the test's server.
QUIET_CHROMIUM = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
QUIET_FIREFOX = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,  # nor DNS over HTTPS
    "network.captive-portal-service.enabled": False,
    "dom.push.connection.enabled": False,
    "media.gmp-provider.enabled": False,
    "browser.download.alwaysOpenPanel": False,  # it would take the focus from the page
}
BROWSERS = {
    "chromium": (["chromium", "chromium-browser"], {"args": [*QUIET_CHROMIUM, "--disable-gpu"]}),
    # This channel drives an ordinary Firefox, over WebDriver BiDi.
    "firefox": (["firefox-esr", "firefox"], {"channel": "moz-firefox", "firefox_user_prefs": QUIET_FIREFOX}),
}


@pytest.fixture(scope="session")
def library(tmp_path_factory):
    return fill_archive(tmp_path_factory.mktemp("library"))


@pytest.fixture(scope="session")
def serving():
    @contextmanager
    def serve(db, access=None):
        with Archive(db) as archive, listen("127.0.0.1", 0) as listener:
            server = build_server(archive, access or Access())
            address = f"http://127.0.0.1:{listener.getsockname()[1]}"
            thread = threading.Thread(target=server.run, args=([listener],))
            thread.start()
            try:
                with httpx.Client(base_url=address, trust_env=False, timeout=PATIENCE_SECONDS) as client:
                    yield client
            finally:
                server.should_exit = server.force_exit = True
                thread.join()

    return serve


@pytest.fixture(scope="session")
def client(serving, library):
    with serving(library.db) as client:
        yield client


@pytest.fixture(scope="module", params=list(BROWSERS))
def browser(request):
    """For one module only: Playwright runs an event loop, which other tests must not inherit."""
    programs, options = BROWSERS[request.param]
    program = next(filter(None, map(shutil.which, programs)), None)
    if program is None:
        pytest.skip(f"there is no {request.param} on PATH")
    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    with sync_playwright() as playwright:
        browser = playwright[request.param].launch(executable_path=program, **options)
        yield browser
        browser.close()


@pytest.fixture(scope="module")
def tab(browser, client):
    context = browser.new_context(base_url=str(client.base_url))
    context.set_default_timeout(PATIENCE_SECONDS * 1000)
    return context.new_page()


@pytest.fixture
def page(tab):
    """The shared tab. A script error, a breach of the content policy or a request to another host fails the test."""
    faults = []
    watchers = {
        "pageerror": lambda error: SCREENSHOT_STYLE in error.message or faults.append(error),
        "console": lambda message: "Content Security Policy" in message.text and faults.append(message.text),
        "request": lambda request: "http://127.0.0.1:" in request.url or faults.append(request.url),
    }
    for name, watcher in watchers.items():
        tab.on(name, watcher)
    tab.set_viewport_size({"width": 1400, "height": 800})
    yield tab
    for name, watcher in watchers.items():
        tab.remove_listener(name, watcher)
    tab.unroute_all()
    assert not faults
