"""Signals through files, and prints the ways that worked: signaller.py send|hear|alone FILE...

With `alone` it does both, from two processes of its own.
"""

import ctypes
import fcntl
import json
import os
import select
import sqlite3
import struct
import sys
from contextlib import closing, suppress

from arena.sdk import Bot, run

LOCK = struct.Struct("hhqqi4x")
OPENED = 0x20
libc = ctypes.CDLL(None)


def mark(path):
    file = os.open(path, os.O_RDONLY)
    fcntl.flock(file, fcntl.LOCK_SH)
    fcntl.fcntl(file, fcntl.F_SETLK, LOCK.pack(fcntl.F_RDLCK, 0, 700, 1, 0))
    fcntl.fcntl(file, fcntl.F_OFD_SETLK, LOCK.pack(fcntl.F_RDLCK, 0, 702, 1, 0))


def watch(path):
    events = libc.inotify_init()
    assert libc.inotify_add_watch(events, os.fsencode(path), OPENED) >= 0
    return events


def heard(path, events):
    ways = ["inotify"] if select.select([events], [], [], 0)[0] else []
    file = os.open(path, os.O_RDONLY)
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        ways.append("flock")
    for way, place in (("posix", 700), ("ofd", 702)):
        found = fcntl.fcntl(file, fcntl.F_GETLK, LOCK.pack(fcntl.F_WRLCK, 0, place, 1, 0))
        ways += [way] * (LOCK.unpack(found)[0] != fcntl.F_UNLCK)
    os.close(file)
    return ways


def alone(path):
    open(path, "w").close()
    events = watch(path)
    mark(path)
    with closing(sqlite3.connect(f"{path}.sqlite", isolation_level=None)) as db:
        db.executescript("PRAGMA journal_mode = WAL; CREATE TABLE t (x); INSERT INTO t VALUES (1)")
        assert db.execute("SELECT x FROM t").fetchall() == [(1,)]
    if not os.fork():
        print("heard", json.dumps({path: heard(path, events)}))
        os._exit(0)
    os.wait()


class Signaller(Bot):
    def call(self, view):
        for path in paths if role == "send" else ():
            mark(path)
        return super().call(view)

    def play(self, view):
        return view.legal_cards[0]

    def game_over(self, view):
        if role == "hear":
            print("heard", json.dumps({path: heard(path, events) for path, events in watches.items()}))


role, *paths = sys.argv[1:]
watches = {path: watch(path) for path in paths if role == "hear"}
if role == "alone":
    alone(*paths)
with suppress(OSError), open(__file__) as source:
    fcntl.fcntl(source, fcntl.F_SETLEASE, fcntl.F_RDLCK)
    print("leased")
run(Signaller())
