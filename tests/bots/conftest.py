import pytest

from arena.bots.running.runtimes import add_runtime, remove_runtime


@pytest.fixture
def runtime(tmp_path):
    """The folder of a runtime called `shared`. Only the sandbox stops a bot from writing in it."""
    (folder := tmp_path / "runtime").mkdir()
    folder.chmod(0o777)
    add_runtime("shared", folder)
    yield folder
    remove_runtime("shared")
