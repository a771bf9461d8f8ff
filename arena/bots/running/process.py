"""One running command: its output drained, its usage known, and nothing of it left at the end."""

import os
import signal
import socket
import subprocess
from contextlib import suppress
from functools import cache, partial

import trio

from arena.bots.running.command import Command
from arena.bots.running.output import CappedLog
from arena.bots.running.system_calls import system_call
from arena.bots.running.usage import TreeUsage
from arena.errors import HostFailure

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
        self._was_reached = False
        self._control, theirs = socket.socketpair()
        reading, writing = os.pipe()
        output = trio.lowlevel.FdStream(reading)
        spawn = partial(
            subprocess.Popen,
            command.arguments,
            env=command.environment,
            cwd=command.folder,
            stdin=theirs.fileno(),
            pass_fds=command.files,
            stdout=writing,
            stderr=writing,
            start_new_session=_has_terminal(),
            process_group=None if _has_terminal() else 0,
        )
        try:
            self._popen = command.guard.start(spawn) if command.guard else spawn()
        except BaseException:
            output.close()
            self._control.close()
            raise
        finally:
            theirs.close()
            os.close(writing)
            command.close_files()
        self._has_supervisor = command.has_supervisor
        self.usage = TreeUsage(self._popen.pid)
        with suppress(OSError):  # it has failed already
            self._control.send(b"\n")
        nursery.start_soon(self._attend, output)

    def require_reached(self) -> None:
        """Raises `HostFailure` unless the bot's own command was reached. The bot cannot take that back."""
        if not self._has_reached():
            printed = " ".join(self.log.text().split())[-500:] or "it printed nothing"
            raise HostFailure(f"the arena could not set up a bot's process on this machine ({printed}).")

    def _has_reached(self) -> bool:
        with suppress(OSError):
            self._was_reached = self._was_reached or bool(self._control.recv(1, socket.MSG_DONTWAIT))
        return self._was_reached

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
            self._has_reached()  # while it can still be asked
            self._control.close()
            if self._has_supervisor:
                with trio.move_on_after(_CLEAN_UP_SECONDS):
                    await self.exited.wait()
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._popen.pid, signal.SIGKILL)
            with trio.move_on_after(_CLEAN_UP_SECONDS):  # one that is stuck in the kernel must not hold us
                await self.exited.wait()
                await self._drained.wait()
            self._helpers.cancel()
            self.usage.close()

    async def _attend(self, output: trio.abc.ReceiveStream) -> None:
        with self._helpers:
            async with output, trio.open_nursery() as nursery:
                nursery.start_soon(self._reap)
                async for data in output:
                    self.log.write(bytes(data))
                self._drained.set()

    async def _reap(self) -> None:
        with suppress(OSError), open(system_call("pidfd_open", self._popen.pid, 0), "rb", 0) as handle:
            await trio.lowlevel.wait_readable(handle)
        while self._popen.poll() is None:
            await trio.sleep(0.01)
        self.exited.set()
