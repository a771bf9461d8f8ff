"""A real bot with a flag for each vice. With no flags it calls solo when it can, and plays its lowest card.

A vice that takes a number is committed in the game of each leg that has that id, or with `all` in every game.
"""

import argparse
import os
import signal
import subprocess
import sys
import time
from queue import SimpleQueue

import grpc

from arena.protocol import ADDRESS_VARIABLE, METHOD, SERVICE
from arena.protocol import arena_pb2 as pb
from arena.protocol.bot_side import Memory, read_welcome, write_hello
from arena.sdk import Bot, Call, Phase

IN_A_GAME = [
    "revoke", "card-not-held", "illegal-call", "nonsense", "exception",
    "undecodable", "wrong-batch", "oversized", "die", "die-after-last-answer", "kill-group",
    "hang", "spin", "late", "flood", "hog", "fork", "burn-in-children", "dawdle",
]  # fmt: skip
MIB = 1 << 20


def read_flags():
    parser = argparse.ArgumentParser(allow_abbrev=False)
    parser.add_argument("--marker", default="", help="a word by which to find these processes")
    parser.add_argument("--die-at-start", action="store_true")
    parser.add_argument("--slow-start", type=float, default=0, metavar="SECONDS")
    parser.add_argument("--detach", action="store_true", help="leave an orphan in a session of its own")
    for vice in IN_A_GAME:
        parser.add_argument(f"--{vice}", metavar="GAME")
    return parser.parse_args()


class Villain(Bot):
    def __init__(self, flags):
        self.flags = flags
        self.game_of = {}
        self.committed = set()
        self.is_leaving = False

    def commits(self, vice, *games):
        """True once for each game that the vice is meant for."""
        chosen = getattr(self.flags, vice)
        due = {(vice, game) for game in games if chosen in ("all", str(game))} - self.committed
        self.committed |= due
        return bool(due)

    def decide(self, view):
        game = self.game_of[view]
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
        return view.legal[0]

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
    villain, outbox = Villain(flags), SimpleQueue()
    outbox.put((write_hello(), False))
    with grpc.insecure_channel(os.environ[ADDRESS_VARIABLE], [("grpc.enable_http_proxy", 0)]) as channel:
        stream = channel.stream_stream(f"/{SERVICE}/{METHOD}")(send(outbox))
        memory = Memory(read_welcome(next(stream)))
        for data in stream:
            views, _ = memory.read_batch(data)
            if games := [decision.game_id for decision in pb.PlayResponse.FromString(data).batch.decisions]:
                villain.game_of = dict(zip(views, games, strict=True))
                villain.misbehave(games)
                reply = memory.write_answers(views, villain.decide_batch(views))
                outbox.put((villain.corrupt(reply, games), villain.is_leaving))
        outbox.put(None)


if __name__ == "__main__":
    main()
