import pytest

from tests.sharing import shared_folder


@pytest.fixture
def shared(tmp_path_factory, monkeypatch):
    """The folder for the starters, with a cache whose path has spaces."""
    folder = shared_folder(tmp_path_factory)
    monkeypatch.setenv("ARENA_CACHE", str(folder / "a cache"))
    return folder
