import pytest


@pytest.fixture(scope="session", autouse=True)
def private_environment(tmp_path_factory):
    """Keep tests, and the commands that they start, away from the user's cache and archive."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        patch.delenv("CAPDEX_DB", raising=False)
        yield
