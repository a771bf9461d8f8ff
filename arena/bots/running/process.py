"""One running command: its output drained, its usage known, and nothing of it left at the end."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from functools import cache

import trio

from arena.bots.running.command import Command
from arena.bots.running.output import CappedLog
from arena.bots.running.usage import TreeUsage

_CLEAN_UP_SECONDS = 2.0


@cache
def _has_terminal() -> bool:
    """If so, a bot needs a session of its own, to be kept from it.

    Otherwise it has only a group. Linux shares the cores equally between sessions, whatever their priority.
    """
    try:
        os.close(os.open("/dev/tty", os.O_RDONLY | os.O_NONBLOCK))
    except OSError:
        return False
    return True


class Process:
    """Runs one command, until it ends or is stopped."""

    def __init__(self, command: Command, nursery: trio.Nursery) -> None:
        self.log = CappedLog()
        self.exited = trio.Event()
        self._drained = trio.Event()
        self._helpers = trio.CancelScope(shield=True)  # they are needed until `stop`, even when cancelled
        reading, writing = os.pipe()
        output = trio.lowlevel.FdStream(reading)
        try:
            self._popen = subprocess.Popen(
                command.arguments,
                env=command.environment,
                cwd=command.folder,
                stdin=subprocess.PIPE if command.has_supervisor else subprocess.DEVNULL,
                pass_fds=command.files,
                stdout=writing,
                stderr=writing,
                start_new_session=_has_terminal(),
                process_group=None if _has_terminal() else 0,
            )
        except BaseException:
            output.close()
            raise
        finally:
            os.close(writing)
            command.close_files()
        self.usage = TreeUsage(self._popen.pid)
        nursery.start_soon(self._attend, output)

    @property
    def status(self) -> int | None:
        return self._popen.returncode

    def how_it_ended(self) -> str:
        status = self.status or 0
        number = -status if status < 0 else status - 128
        if number in set(signal.Signals):
            return f"it was killed by {signal.Signals(number).name}"
        return f"it exited with status {status}"

    async def stop(self) -> None:
        """Ends the process and all that it started, and collects the last of its output."""
        with trio.CancelScope(shield=True):
            if self._popen.stdin is not None:
                self._popen.stdin.close()
                with trio.move_on_after(_CLEAN_UP_SECONDS):
                    await self.exited.wait()
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._popen.pid, signal.SIGKILL)
            await self.exited.wait()
            with trio.move_on_after(_CLEAN_UP_SECONDS):
                await self._drained.wait()
            self._helpers.cancel()

    async def _attend(self, output: trio.lowlevel.FdStream) -> None:
        with self._helpers:
            async with output, trio.open_nursery() as nursery:
                nursery.start_soon(self._reap)
                async for data in output:
                    self.log.write(bytes(data))
                self._drained.set()

    async def _reap(self) -> None:
        if sys.platform == "linux":
            with suppress(OSError), open(os.pidfd_open(self._popen.pid), "rb", buffering=0) as handle:
                await trio.lowlevel.wait_readable(handle)
        while self._popen.poll() is None:
            await trio.sleep(0.01)
        self.exited.set()
