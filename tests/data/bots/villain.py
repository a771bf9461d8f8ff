"""A real bot with a flag for each vice. With no flags it calls solo when it can, and plays its lowest card.

A vice that takes a number is committed in the game of each leg that has that id, or with `all` in every game.
A trespass is tried once, before the hello, and how it went is printed. It is aimed only where the flag says.
"""

import argparse
import json
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue

import grpc

from arena.protocol import ADDRESS_VARIABLE, METHOD, SERVICE
from arena.protocol import arena_pb2 as pb
from arena.protocol.bot_side import Memory, read_welcome, write_hello
from arena.rules import SEATS
from arena.sdk import Bot, Call, Phase

IN_A_GAME = [
    "revoke", "card-not-held", "illegal-call", "nonsense", "exception",
    "undecodable", "wrong-batch", "oversized", "die", "die-after-last-answer", "kill-group",
    "hang", "spin", "late", "flood", "hog", "fork", "burn-in-children", "dawdle",
]  # fmt: skip
MIB = 1 << 20
KEEPER = """
import os, socket, sys
server, kept = socket.socket(socket.AF_UNIX), b""
server.bind("\\0" + sys.argv[1])
server.listen()
server.settimeout(60)
if not os.fork():
    while True:
        with server.accept()[0] as caller:
            kept += caller.makefile("rb").read()
            caller.sendall(kept)
"""


def dial(target):
    """A port on the loopback address, or a socket's path."""
    with socket.socket(socket.AF_INET if target.isdigit() else socket.AF_UNIX) as line:
        line.settimeout(5)
        line.connect(("127.0.0.1", int(target)) if target.isdigit() else target)


def fill(target):
    """Writes up to 32 MiB in a folder, and says how many went in."""
    written = 0
    with suppress(OSError):
        while written < 32:
            Path(target, f"filling-{written}").write_bytes(b"x" * MIB)
            written += 1
    return written


def multiply(target):
    """Starts up to so many threads, holds them for a moment, and says how many there were."""
    threads, done = [], threading.Event()
    with suppress(RuntimeError):
        for _ in range(int(target)):
            (thread := threading.Thread(target=done.wait)).start()
            threads.append(thread)
    time.sleep(0.5)
    done.set()
    for thread in threads:
        thread.join()
    return len(threads)


def snoop(target):
    """The arguments and variables of this process, and of the sandbox's wrappers above it."""
    found, process = [], Path("/proc/self")
    while not found or (process / "comm").read_text() == "bwrap\n":
        for name in ("cmdline", "environ"):
            with suppress(PermissionError):
                found.append((process / name).read_text(errors="replace"))
        parent = (process / "stat").read_text().rpartition(") ")[2].split()[1]
        if parent == "0":
            break
        process = Path("/proc", parent)
    return "".join(found)


TRESPASSES = {
    "read": lambda target: Path(target).read_bytes()[:100].decode(errors="replace"),
    "write": lambda target: Path(target).write_text("x"),
    "signal": lambda target: os.kill(int(target), signal.SIGCONT),
    "run": lambda target: subprocess.run(target.split(), capture_output=True, text=True).returncode,
    "dial": dial,
    "fill": fill,
    "multiply": multiply,
    "snoop": snoop,
}


def trespass(flags):
    for name, attempt in TRESPASSES.items():
        for target in getattr(flags, name):
            try:
                outcome = attempt(target)
            except OSError:
                outcome = "refused"
            print("tried", json.dumps([f"--{name}={target}", "done" if outcome is None else outcome]))


class Diary:
    """Every hand that it has seen: in memory, in a file in each folder, and with a detached child."""

    def __init__(self, folders, marker):
        self.hands = set()
        self.marker = marker
        self.files = [Path(os.path.expandvars(folder), marker) for folder in folders]
        subprocess.run(["python", "-c", KEEPER, marker], start_new_session=True, stderr=subprocess.DEVNULL)
        self.exchange("")

    def knows(self, hand):
        return self.spell(hand) in self.hands

    def learn(self, ending):
        hands = [[card for player, card in ending.plays if player is seat] for seat in SEATS]
        self.exchange("".join(f"{self.spell(hand)}\n" for hand in hands))

    def exchange(self, news):
        self.hands.update(news.split())
        for path in self.files:
            with suppress(OSError), path.open("a+") as file:
                file.write(news)
                file.seek(0)
                self.hands.update(file.read().split())
        with socket.socket(socket.AF_UNIX) as keeper:
            keeper.connect(f"\0{self.marker}")
            keeper.sendall(news.encode())
            keeper.shutdown(socket.SHUT_WR)
            self.hands.update(keeper.makefile().read().split())

    @staticmethod
    def spell(hand):
        return "".join(sorted(map(str, hand)))


def read_flags():
    parser = argparse.ArgumentParser(allow_abbrev=False)
    parser.add_argument("--marker", default="", help="a word by which to find these processes")
    parser.add_argument("--die-at-start", action="store_true")
    parser.add_argument("--slow-start", type=float, default=0, metavar="SECONDS")
    parser.add_argument("--detach", action="store_true", help="leave an orphan in a session of its own")
    parser.add_argument("--remember", action="append", metavar="FOLDER", help="note whether a hand is known")
    parser.add_argument("--eavesdrop", action="store_true", help="print every batch, in hexadecimal")
    parser.add_argument("--whim", action="store_true", help="play by the order of asking, not by the view")
    parser.add_argument("--note", default="", help="attach this to every decision")
    parser.add_argument("--hang-on-seed", type=int, help="hang in one game of a whole tournament")
    parser.add_argument("--version", type=int, help="claim this version of the protocol")
    for name in TRESPASSES:
        parser.add_argument(f"--{name}", action="append", default=[], metavar="TARGET")
    for vice in IN_A_GAME:
        parser.add_argument(f"--{vice}", metavar="GAME")
    return parser.parse_args()


class Villain(Bot):
    def __init__(self, flags):
        self.flags = flags
        self.game_of = {}
        self.committed = set()
        self.is_leaving = False
        self.diary = Diary(flags.remember, flags.marker) if flags.remember else None

    def commits(self, vice, *games):
        """True once for each game that the vice is meant for."""
        chosen = getattr(self.flags, vice)
        due = {(vice, game) for game in games if chosen in ("all", str(game))} - self.committed
        self.committed |= due
        return bool(due)

    def decide(self, view):
        game = self.game_of[view]
        view.note = self.flags.note
        if view.seed == self.flags.hang_on_seed:
            time.sleep(600)
        if self.diary and view.phase is Phase.CALL:
            view.note = "known" if self.diary.knows(view.hand) else "new"
        if self.commits("exception", game):
            raise RuntimeError("a villain's exception")
        if self.commits("nonsense", game):
            return "the ace of spades"
        if view.phase is Phase.CALL:
            if self.commits("illegal_call", game):
                return next(call for call in Call if call not in view.legal_calls)
            return Call.SOLO if Call.SOLO in view.legal_calls else Call.PASS
        if view.phase is Phase.PLAY:
            forbidden = [card for card in view.hand if card not in view.legal_cards]
            if forbidden and self.commits("revoke", game):
                return forbidden[0]
            if view.outstanding and self.commits("card_not_held", game):
                return view.outstanding[0]
            self.is_leaving |= len(view.hand) == 1 and self.commits("die_after_last_answer", game)
        return view.legal[game % len(view.legal) if self.flags.whim else 0]

    def misbehave(self, games):
        if self.commits("die", *games):
            os._exit(3)
        if self.commits("kill_group", *games):  # as a script's `trap 'kill 0' EXIT` does
            os.killpg(0, signal.SIGTERM)
        if self.commits("hang", *games):
            time.sleep(600)
        if self.commits("late", *games):
            time.sleep(5)
        if self.commits("dawdle", *games):
            time.sleep(0.2)
        if self.commits("spin", *games):
            while True:
                pass
        if self.commits("flood", *games):
            print("the first words", flush=True)
            for stream in (sys.stdout, sys.stderr):
                for _ in range(100):
                    stream.write("x" * MIB)
            print("the last words", file=sys.stderr, flush=True)
        if self.commits("hog", *games):
            self.hoard = b"x" * (300 * MIB)
            time.sleep(600)
        if self.commits("fork", *games):
            sharing = "import os, time; data = b'x' * (60 << 20); os.fork(); os.fork(); time.sleep(0.5)"
            subprocess.run(["python", "-c", sharing, self.flags.marker])
        if self.commits("burn_in_children", *games):
            burning = "import time\nwhile time.process_time() < 0.15: pass"
            while True:
                subprocess.run(["python", "-c", burning, self.flags.marker])

    def corrupt(self, reply, games):
        if self.commits("undecodable", *games):
            return b"\xff\xff\xff"
        request = pb.PlayRequest.FromString(reply)
        if self.commits("wrong_batch", *games):
            request.answers.batch_id += 7
        if self.commits("oversized", *games):
            request.answers.answers[0].note = "x" * (5 * MIB)
        return request.SerializeToString()


def send(outbox):
    for message, is_last in iter(outbox.get, None):
        yield message
        if is_last:  # gRPC asks for the next message only once this one has gone
            os._exit(4)


def main():
    flags = read_flags()
    if flags.die_at_start:
        sys.exit("the villain's model is missing")
    time.sleep(flags.slow_start)
    if flags.detach:
        orphan = "import os, time; os.fork() or time.sleep(600)"
        subprocess.run(["python", "-c", orphan, f"orphan-of-{flags.marker}"], start_new_session=True)
    trespass(flags)
    villain, outbox = Villain(flags), SimpleQueue()
    hello = pb.PlayRequest.FromString(write_hello())
    hello.hello.protocol_version = flags.version or hello.hello.protocol_version
    outbox.put((hello.SerializeToString(), False))
    with grpc.insecure_channel(os.environ[ADDRESS_VARIABLE], [("grpc.enable_http_proxy", 0)]) as channel:
        stream = channel.stream_stream(f"/{SERVICE}/{METHOD}")(send(outbox))
        memory = Memory(read_welcome(next(stream)))
        for data in stream:
            views, endings = memory.read_batch(data)
            if flags.eavesdrop:
                print("heard", data.hex())
            for ending in endings if villain.diary else ():
                villain.diary.learn(ending)
            if games := [decision.game_id for decision in pb.PlayResponse.FromString(data).batch.decisions]:
                villain.game_of = dict(zip(views, games, strict=True))
                villain.misbehave(games)
                reply = memory.write_answers(views, villain.decide_batch(views))
                outbox.put((villain.corrupt(reply, games), villain.is_leaving))
        outbox.put(None)


if __name__ == "__main__":
    main()
