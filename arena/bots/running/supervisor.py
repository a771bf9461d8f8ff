"""Runs a command outside the sandbox, and sees that nothing it starts outlives it or the referee.

Usage: python -I -S supervisor.py COMMAND...

Standard input is the socket that `Command` describes. This runs at every start, so it imports little.
"""

import ctypes
import os
import select
import signal
import sys

_PR_SET_CHILD_SUBREAPER = 36


def _kill_descendants() -> None:
    """Orphans become our children, so killing children until there are none reaches them all."""
    try:
        while True:
            with open(f"/proc/self/task/{os.getpid()}/children") as children:
                for child in children.read().split():
                    os.kill(int(child), signal.SIGKILL)
            os.wait()
    except OSError:  # none are left, or there is no /proc, and the process group must do
        pass


def main(command: list[str]) -> int:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    woken, wake = os.pipe()
    os.set_blocking(wake, False)
    signal.set_wakeup_fd(wake)
    # A bot that signals its own process group, as a script's `kill 0` does, must not end its supervisor.
    for number in (signal.SIGCHLD, signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        signal.signal(number, lambda *_: None)
    if not os.read(0, 1):
        return 1
    os.write(0, b".")
    try:
        no_input = [(os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0)]
        restored = [signal.SIGPIPE, signal.SIGXFSZ]
        bot = os.posix_spawnp(command[0], command, os.environ, file_actions=no_input, setsigdef=restored)
    except (OSError, ValueError) as error:
        print(f"cannot run {command[0]}: {getattr(error, 'strerror', error)}", file=sys.stderr)
        return 127
    while 0 not in select.select([0, woken], [], [])[0]:
        os.read(woken, 4096)
        while True:
            ended, wait_status = os.waitpid(-1, os.WNOHANG)
            if not ended:
                break
            if ended == bot:
                _kill_descendants()
                status = os.waitstatus_to_exitcode(wait_status)
                return status if status >= 0 else 128 - status
    _kill_descendants()
    os.killpg(0, signal.SIGKILL)
    return 1


if __name__ == "__main__":
    os._exit(main(sys.argv[1:]))
