"""Plays legally, but first spends time in the way that its argument names: shirker.py WAY SECONDS"""

import os
import signal
import subprocess
import sys
import tempfile
import threading
import time

from arena.sdk import Bot, run


def think(seconds):
    until = time.process_time() + seconds
    while time.process_time() < until:
        pass


def doze(seconds):
    """Never asleep for long."""
    until = time.monotonic() + seconds
    while time.monotonic() < until:
        time.sleep(0.002)


def block(seconds):
    """The kernel holds a parent, uninterruptibly, until its child has got as far as its program."""
    os.mkfifo(pipe := os.path.join(tempfile.mkdtemp(), "pipe"))
    with subprocess.Popen(["sh", "-c", f"sleep {seconds}; : > {pipe}"]):
        opening = [(os.POSIX_SPAWN_OPEN, 0, pipe, os.O_RDONLY, 0)]
        os.waitpid(os.posix_spawn("/bin/true", ["true"], {}, file_actions=opening), 0)


def stand_back(seconds):
    """Always wants a core, and on a busy machine seldom gets one."""
    os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), 19)
    until = time.monotonic() + seconds
    while time.monotonic() < until:
        pass


def disown(seconds):
    """Thinks in children so brief that few are ever seen, and whose time the kernel then forgets."""
    for _ in range(int(seconds / 0.004)):
        os.write(ask, b".")
        os.read(answered, 1)


def both(seconds):
    think(seconds)
    time.sleep(seconds)


def breed():
    os.close(ask)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    while os.read(asked, 1):
        if not os.fork():
            think(0.004)
            os.write(answer, b".")
            break
    os._exit(0)


class Shirker(Bot):
    def play(self, view):
        return view.legal_cards[0]

    def decide_batch(self, views):
        ways = {way.__name__: way for way in (time.sleep, think, doze, block, stand_back, disown, both)}
        ways[sys.argv[1]](float(sys.argv[2]))
        return super().decide_batch(views)


(asked, ask), (answered, answer) = os.pipe(), os.pipe()
if sys.argv[1] == "disown" and not os.fork():
    breed()
run(Shirker())
