"""Metrics on their way from a bot to the referee. No mistake in them costs a move."""

import json
from math import inf, nan

import numpy as np
import pytest

from arena.protocol import MAX_NOTE_LENGTH, MAX_REPLY_BYTES
from arena.protocol import arena_pb2 as pb
from arena.protocol.answers import plain_answers
from arena.protocol.bot_side import Memory
from arena.protocol.json_lines import read_line
from arena.protocol.metrics import MAX_METRICS, MAX_NAME_LENGTH
from arena.protocol.referee_side import Conversation
from arena.referee.player import MAX_BATCH
from arena.rules import Call, HouseRules, Seat
from tests.positions import game_from


def by_sdk(batch, metrics):
    memory = Memory(HouseRules())
    (view,), _ = memory.read_batch(batch)
    view.metrics = metrics
    return memory.write_answers([view], [Call.SOLO])


def by_json(batch, metrics):
    answer = {"game_id": 0, "call": "CALL_SOLO", "metrics": metrics}
    line = json.dumps({"answers": {"batch_id": 1, "answers": [answer]}})
    return read_line(line.encode()).SerializeToString()


def by_library(batch, metrics):
    answer = pb.Answer(call=pb.CALL_SOLO, metrics=metrics)
    return pb.PlayRequest(answers=pb.Answers(batch_id=1, answers=[answer])).SerializeToString()


def asked(conversation):
    return conversation.write_batch([(0, game_from().view(Seat.NORTH))], [], 0)


def heard(send, metrics):
    """What is kept, and what the author is told."""
    warnings = []
    conversation = Conversation(warnings.append)
    (answer,) = conversation.read_answers(send(asked(conversation), metrics))
    assert answer.move is Call.SOLO
    return dict(answer.metrics), " ".join(warnings)


@pytest.mark.parametrize("send", [by_sdk, by_json, by_library])
class TestEveryWayToSend:
    def test_numbers_arrive_whole(self, send):
        metrics = {"simulations": 528, "zero": 0, "très bien": -1e-300, "♠" * 32: 1.7e308}
        assert heard(send, metrics) == (metrics, "")

    def test_past_the_limit_the_first_by_name_are_kept(self, send):
        kept, told = heard(send, {f"m{number:03}": number for number in reversed(range(500))})
        assert list(kept.values()) == list(range(8))
        assert "may have 8 metrics" in told

    @pytest.mark.parametrize("value", [nan, inf, -inf])
    def test_a_number_must_be_finite(self, send, value):
        kept, told = heard(send, {"bad": value, "good": 1})
        assert kept == {"good": 1}
        assert "'bad' is not kept when its value is not a finite number" in told

    @pytest.mark.parametrize("name", ["", "x" * 33, "x" * 10_000], ids=len)
    def test_a_name_has_a_limit(self, send, name):
        kept, told = heard(send, {name: 1, "good": 1})
        assert kept == {"good": 1}
        assert "1 to 32 characters" in told


@pytest.mark.parametrize("send", [by_sdk, by_json])
@pytest.mark.parametrize(
    "metrics", [{"a": None}, {"a": "many"}, {"a": [1, 2]}, {"a": {}}, {"a": 10**400}, [1, 2], "fast", 7]
)
def test_what_is_no_number_is_dropped(send, metrics):
    kept, told = heard(send, metrics)
    assert kept == {}
    assert "not a finite number" in told


def test_numpys_numbers_and_any_name_will_do():
    metrics = {"a": np.int64(3), "b": np.float32(0.5), "c": np.arange(2), 4: True, "\ud800": 2}
    assert heard(by_sdk, metrics)[0] == {"4": 1, "?": 2, "a": 3, "b": 0.5}


def test_the_author_is_told_each_thing_once_and_only_a_few_things():
    warnings = []
    conversation = Conversation(warnings.append)
    for number in range(100):
        conversation.read_answers(by_sdk(asked(conversation), {f"m{number // 2}": nan}))
    assert len(warnings) == len(set(warnings)) == 5


def test_an_answer_with_no_metrics_still_goes_the_quick_way():
    assert plain_answers(by_sdk(asked(Conversation()), {}), 1, [0]) is not None


def test_the_fullest_answers_fit_in_one_reply():
    widest = "\N{PLAYING CARD ACE OF SPADES}"
    metrics = {widest * (MAX_NAME_LENGTH - 1) + chr(ord(widest) + n): 1.5 for n in range(MAX_METRICS)}
    answer = pb.Answer(game_id=9999, card=pb.CARD_CA, note=widest * MAX_NOTE_LENGTH, metrics=metrics)
    assert pb.Answers(answers=[answer] * MAX_BATCH).ByteSize() < MAX_REPLY_BYTES
