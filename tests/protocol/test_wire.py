"""The arena's own reading and writing of the wire format, against the protobuf library's."""

import sys
from random import Random

import pytest

from arena.protocol import arena_pb2 as pb
from arena.protocol import fields
from arena.protocol.answers import CHOICES, plain_answers
from arena.protocol.wire import Writer, read
from tests.commands import ROOT
from tests.installing import run


def test_the_field_numbers_are_generated_from_the_present_proto():
    generated = run(sys.executable, ROOT / "scripts/field_numbers.py", pb.__file__)
    assert generated == (ROOT / "arena/protocol/fields.py").read_text()


@pytest.mark.parametrize("length", [0, 1, 120, 125, 127, 128, 1019, 1024, 16_380, 16_384, 2_100_000])
def test_a_message_of_any_length_is_written_as_the_library_writes_it(length):
    out = Writer()
    out.number(fields.HELLO_PROTOCOL_VERSION, 2**32 - 1)
    out.text(fields.HELLO_TOKEN, "x" * length + "è")
    hello = pb.Hello(protocol_version=2**32 - 1, token="x" * length + "è")
    assert out.take(fields.PLAY_REQUEST_HELLO) == pb.PlayRequest(hello=hello).SerializeToString()
    assert out.take(fields.PLAY_REQUEST_HELLO) == pb.PlayRequest(hello=pb.Hello()).SerializeToString()


def test_fields_of_a_fixed_size_are_stepped_over():
    reader = read(pb.Limits(bank_seconds=1.5, memory_mib=300).SerializeToString())
    assert (reader.field(), reader.field(), reader.value, reader.has_more) == (0, 4, 300, False)


def test_whatever_the_quick_way_accepts_the_library_reads_alike():
    asked, random, accepted = [0, 7, 300], Random(0), 0
    given = [{"card": pb.CARD_SA}, {"call": pb.CALL_SOLO}, {"trumps": pb.SUIT_CLUBS}]
    answers = [pb.Answer(game_id=game_id, **choice) for game_id, choice in zip(asked, given, strict=True)]
    good = pb.PlayRequest(answers=pb.Answers(batch_id=2, answers=answers)).SerializeToString()
    assert plain_answers(good, 2, asked)
    for _ in range(30_000):
        data, at = bytearray(good), random.randrange(len(good))
        data[at : at + random.choice([0, 1, 1, 1, 2])] = random.randbytes(random.choice([0, 1, 1, 1, 9]))
        if (quick := plain_answers(bytes(data), 2, asked)) is not None:
            accepted += data != good
            reply = pb.PlayRequest.FromString(bytes(data)).answers
            assert (reply.batch_id, [answer.game_id for answer in reply.answers]) == (2, asked)
            choices = [answer.ListFields()[-1] for answer in reply.answers]
            assert quick == [CHOICES[field.number][code] for field, code in choices]
    assert accepted > 50
