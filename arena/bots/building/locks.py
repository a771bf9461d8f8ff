"""Taking turns with the machine's other processes."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import trio


@asynccontextmanager
async def holding(lock: Path) -> AsyncIterator[None]:
    """Waits for a lock file. The system lets go of it when its holder dies."""
    import fcntl  # Windows lacks it

    lock.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    with lock.open("w") as file:
        await trio.to_thread.run_sync(fcntl.flock, file, fcntl.LOCK_EX, abandon_on_cancel=True)
        yield
