"""Every run waits for its workers to start, so they load only what they need."""

import sys

from tests.installing import run


def test_a_worker_starts_without_the_slow_libraries():
    loaded = run(sys.executable, "-c", "import sys, arena.workers.worker; print(*sys.modules)").split()
    assert "grpc" in loaded
    assert not {"ftfy", "numpy", "pydantic", "rich", "scipy"} & set(loaded)
