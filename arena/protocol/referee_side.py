"""The referee's half of the conversation with one bot process: views out, moves in."""

from collections.abc import Callable, Sequence

from google.protobuf.message import DecodeError

from arena.protocol import MAX_NOTE_LENGTH, VERSION
from arena.protocol import arena_pb2 as pb
from arena.protocol.answers import CHOICES, Answer, plain_answers
from arena.protocol.batches import BatchWriter
from arena.protocol.metrics import kept
from arena.rules import HouseRules, View
from arena.rules.view import DEFAULT_DECISION_SECONDS

_MAX_PROBLEM_LENGTH = 500
_MOST_WARNINGS = 5


class ProtocolViolation(Exception):
    """The bot's message is unusable as a whole."""


def _parse(data: bytes, expected: str) -> pb.PlayRequest:
    try:
        request = pb.PlayRequest.FromString(data)
    except DecodeError:
        raise ProtocolViolation("it sent bytes that are not a PlayRequest") from None
    sent = request.WhichOneof("message")
    if sent == "problem":
        raise ProtocolViolation(request.problem[:_MAX_PROBLEM_LENGTH])
    if sent != expected:
        raise ProtocolViolation(f"it sent {sent or 'an empty message'} where the referee expected {expected}")
    return request


def read_hello(data: bytes) -> pb.Hello:
    hello = _parse(data, "hello").hello
    if hello.protocol_version != VERSION:
        raise ProtocolViolation(
            f"it speaks protocol version {hello.protocol_version}, and this arena speaks version {VERSION}. "
            f"Generate its code from this arena's arena.proto, and put protocol_version {VERSION} in Hello"
        )
    return hello


def write_welcome(rules: HouseRules, limits: pb.Limits) -> bytes:
    house = pb.HouseRules(
        unit=rules.unit,
        solo_stake=rules.solo_stake,
        overtrick=rules.overtrick,
        undertrick=rules.undertrick,
        all_pass=f"ALL_PASS_{rules.all_pass.name}",
        dealing=f"DEALING_{rules.dealing.name}",
    )
    welcome = pb.Welcome(protocol_version=VERSION, rules=house, limits=limits)
    return pb.PlayResponse(welcome=welcome).SerializeToString()


class Conversation:
    """Batches for one process, and its answers to them. `warn` hears of mistakes that are not faults."""

    def __init__(self, warn: Callable[[str], None] = lambda text: None) -> None:
        self._warn = warn
        self._warnings: set[str] = set()
        self._batch_id = 0
        self._writer = BatchWriter()

    def write_batch(
        self,
        decisions: Sequence[tuple[int, View]],
        endings: Sequence[tuple[int, View]],
        bank_seconds: float,
        seconds: float = DEFAULT_DECISION_SECONDS,
    ) -> bytes:
        """The next batch, from pairs of a game's id and a view of it."""
        self._batch_id += 1
        return self._writer.write(self._batch_id, decisions, endings, bank_seconds, seconds)

    def read_answers(self, data: bytes) -> list[Answer]:
        """An answer for each decision of the last batch, in order."""
        if (plain := plain_answers(data, self._batch_id, self._writer.asked)) is not None:
            return plain
        answers = _parse(data, "answers").answers
        if answers.batch_id != self._batch_id:
            raise ProtocolViolation(f"it answered batch {answers.batch_id} when asked batch {self._batch_id}")
        given: dict[int, Answer] = {}
        for answer in answers.answers:
            repeated = answer.game_id in given
            given[answer.game_id] = (
                Answer(None, "", "two answers") if repeated else _read_answer(answer, self._warn_once)
            )
        return [given.get(game_id) or Answer(None, "", "no answer") for game_id in self._writer.asked]

    def _warn_once(self, text: str) -> None:
        if text not in self._warnings and len(self._warnings) < _MOST_WARNINGS:
            self._warnings.add(text)
            self._warn(text)


def _read_answer(answer: pb.Answer, warn: Callable[[str], None]) -> Answer:
    note = answer.note[:MAX_NOTE_LENGTH]
    metrics = kept(answer.metrics, warn) if answer.metrics else ()
    field = answer.WhichOneof("choice")
    if field is None:
        return Answer(None, note, "an answer with no call, trumps or card", metrics)
    code = getattr(answer, field)
    known = CHOICES[pb.Answer.DESCRIPTOR.fields_by_name[field].number].get(code)
    if known is None:
        return Answer(None, note, f"the unknown {field} number {code}", metrics)
    return Answer(known.move, note, metrics=metrics)
