"""The SDK reads whatever a later referee or another encoder may send, as the protobuf library does."""

import json
from random import Random

import pytest

from arena.protocol import arena_pb2 as pb
from arena.protocol.bot_side import Memory, is_welcome, read_welcome
from arena.protocol.json_lines import write_line
from arena.protocol.referee_side import Conversation, write_welcome
from arena.rules import AllPass, HouseRules, Seat
from tests.positions import random_steps
from tests.protocol.test_protocol import facts, hearers, tell

STRANGE_NUMBERS = [0, 1, 2**31, 2**56, 2**63 - 1, 2**63, -1, -(2**63)]
NEW_ENUM_VALUES = [15, 95, 1000, 2**31 - 1, -1]


def varint(number):
    number %= 2**64
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def nested(field, data):
    return varint(field << 3 | 2) + varint(len(data)) + data


def unknown_field(rng, depth=0):
    field, kind = rng.choice([30, 1000, 2**29 - 1]), rng.choice([0, 0, 1, 2, 3, 5] if depth < 2 else [0])
    if kind == 2:
        return nested(field, rng.randbytes(rng.randrange(200)))
    if kind == 3:
        return varint(field << 3 | 3) + unknown_field(rng, depth + 1) + varint(field << 3 | 4)
    return varint(field << 3 | kind) + (
        rng.randbytes(8 if kind == 1 else 4) if kind else varint(rng.choice(STRANGE_NUMBERS))
    )


def number_list(field, values, rng, with_new_values):
    numbers = [2 * abs(n) - (n < 0) if field.type == field.TYPE_SINT32 else n for n in values]
    if with_new_values and field.enum_type:
        numbers.insert(rng.randint(0, len(numbers)), rng.choice(NEW_ENUM_VALUES))
    while numbers:
        count = rng.choice([0, 0, 1, 3, 13])
        yield (
            nested(field.number, b"".join(map(varint, numbers[:count])))
            if count
            else varint(field.number << 3) + varint(numbers[0])
        )
        numbers = numbers[count or 1 :]


def encoded(message, rng, with_new_values=False):
    """The message with zeros left out, its fields in any order, its lists in any form, and unknown fields."""
    queues = [[unknown_field(rng)] for _ in range(rng.randrange(3))]
    for field, value in message.ListFields():
        if field.message_type:
            parts = [
                encoded(item, rng, with_new_values) for item in (value if field.is_repeated else [value])
            ]
            if with_new_values and field.name == "events":
                action = {rng.choice(["call", "card", "trumps"]): rng.choice(NEW_ENUM_VALUES)}
                parts.insert(rng.randint(0, len(parts)), pb.Event(seat=1, **action).SerializeToString())
            queues.append([nested(field.number, part) for part in parts])
        elif field.is_repeated:
            queues.append(list(number_list(field, value, rng, with_new_values)))
        else:
            queues.append([type(message)(**{field.name: value}).SerializeToString()])
    turns = [queue for queue in queues for _ in queue]
    rng.shuffle(turns)
    return b"".join(queue.pop(0) for queue in turns)


@pytest.mark.parametrize("with_new_values", [False, True])
@pytest.mark.parametrize("seed", range(25))
def test_any_encoding_gives_the_referees_views(seed, with_new_values):
    rng, conversations, memory = Random(seed), {seat: Conversation() for seat in Seat}, None
    for game in random_steps(seed):
        memory = memory or Memory(game.rules)
        for seat in hearers(game):
            game_id = [0, 1, 300, 5000][seat]
            message = pb.PlayResponse.FromString(tell(conversations[seat], game, seat, game_id))
            data = encoded(message, rng, with_new_values)
            by_library = pb.PlayResponse.FromString(data)
            by_library.DiscardUnknownFields()
            assert with_new_values or by_library == message
            assert json.loads(write_line(by_library))["batch"]["batch_id"] == message.batch.batch_id
            decisions, endings = memory.read_batch(data)
            assert list(map(facts, decisions + endings)) == [facts(game.view(seat))]
            if decisions:
                reply = pb.PlayRequest.FromString(
                    memory.write_answers(decisions, [decisions[0].legal[0]])
                ).answers
                assert (reply.batch_id, reply.answers[0].game_id) == (message.batch.batch_id, game_id)


@pytest.mark.parametrize("seed", range(20))
def test_a_welcome_in_any_encoding_gives_the_rules(seed):
    rules = HouseRules(5, 12, 0, 2, AllPass.LAST_TRICK)
    welcome = pb.PlayResponse.FromString(write_welcome(rules, pb.Limits(bank_seconds=1.5)))
    assert read_welcome(encoded(welcome, Random(seed))) == rules


@pytest.mark.parametrize("new", NEW_ENUM_VALUES)
def test_a_new_value_or_message_is_skipped(new):
    welcome = pb.Welcome(rules=pb.HouseRules(unit=6, solo_stake=6, all_pass=new, dealing=new))
    assert read_welcome(pb.PlayResponse(welcome=welcome).SerializeToString()) == HouseRules()
    memory, news = Memory(HouseRules()), nested(9, b"from a later version")
    assert (is_welcome(news), memory.read_batch(news)) == (False, ([], []))
    decisions = [
        pb.Decision(game_id=1, kind=new, seat=1),
        pb.Decision(game_id=2**32 - 1, kind=1, seat=2, contract=new, trumps=new, legal_calls=[1]),
    ]
    (view,), _ = memory.read_batch(pb.PlayResponse(batch=pb.Batch(decisions=decisions)).SerializeToString())
    assert (view.seat, view.contract, view.trumps) == (Seat.EAST, None, None)
    (answer,) = pb.PlayRequest.FromString(memory.write_answers([view], view.legal)).answers.answers
    assert answer.game_id == 2**32 - 1
