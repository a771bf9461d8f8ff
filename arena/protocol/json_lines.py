"""The protocol's messages as lines of JSON, for bots without gRPC."""

import json
from collections.abc import Sequence
from typing import Any

from google.protobuf import json_format
from google.protobuf.message import Message

from arena.protocol import arena_pb2 as pb
from arena.protocol.metrics import sendable
from arena.rules import CARDS, SEATS, SUITS, View

_CARDS = [f"CARD_{card}" for card in CARDS]
_SEATS = [f"SEAT_{seat.name}" for seat in SEATS]


def write_line(response: pb.PlayResponse, views: Sequence[View] = ()) -> bytes:
    """Unlike protobuf's own JSON, this has the .proto's field names, every field, and seeds as numbers.

    With a view for each decision, it adds the whole game so far to each.
    """
    fields = _as_object(response)
    for decision, view in zip(fields["batch"]["decisions"] if views else (), views, strict=True):
        decision |= _whole_game(view)
    return json.dumps(fields, separators=(",", ":")).encode() + b"\n"


def _whole_game(view: View) -> dict[str, Any]:
    return {
        "turn_up": _CARDS[view.turn_up],
        "calls": [{"seat": _SEATS[seat], "call": f"CALL_{call.name}"} for seat, call in view.calls],
        "plays": [{"seat": _SEATS[seat], "card": _CARDS[card]} for seat, card in view.plays],
        "tricks": [
            {"leader": _SEATS[leader], "cards": [_CARDS[card] for card in cards], "winner": _SEATS[winner]}
            for leader, cards, winner in view.tricks
        ],
        "voids": {
            _SEATS[seat]: [f"SUIT_{suit.name}" for suit in SUITS if view.is_void(seat, suit)]
            for seat in SEATS
        },
        "outstanding": [_CARDS[card] for card in view.outstanding],
        "allies": [_SEATS[seat] for seat in view.allies],
    }


def read_line(line: bytes) -> pb.PlayRequest:
    """The bot's message, or a `ValueError` in words for its author."""
    text = line.decode(errors="replace").lstrip("\ufeff").strip()
    quoted = repr(text[:100])
    try:
        fields = json.loads(text)
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict) or not fields.keys() & pb.PlayRequest.DESCRIPTOR.fields_by_name:
        raise ValueError(
            f"it printed {quoted} on standard output, which is only for the protocol: one whole JSON object "
            "on each line, with hello or answers in it. Print anything else to standard error"
        )
    metrics = _take_metrics(fields)
    try:
        # A mistyped card is left out, and so spoils one game and not the batch.
        request = json_format.ParseDict(fields, pb.PlayRequest(), ignore_unknown_fields=True)
    except Exception as error:  # protobuf lets through whatever an odd value happens to raise
        raise ValueError(f"its line {quoted} does not fit the protocol: {str(error).rstrip('.')}") from None
    for index, numbers in metrics.items():
        request.answers.answers[index].metrics.update(numbers)
    return request


def _take_metrics(fields: dict[str, Any]) -> dict[int, dict[str, float]]:
    """Takes them out, by the place of their answer. Protobuf would refuse the line for one bad value."""
    reply = fields.get("answers")
    answers = reply.get("answers") if isinstance(reply, dict) else None
    if not isinstance(answers, list):
        return {}
    metrics = {}
    for index, answer in enumerate(answers):
        if isinstance(answer, dict) and answer.get("metrics") is not None:
            metrics[index] = sendable(answer.pop("metrics"))
    return metrics


def _as_object(message: Message) -> dict[str, Any]:
    fields = {}
    for field in message.DESCRIPTOR.fields:
        value = getattr(message, field.name)
        if field.is_repeated:
            fields[field.name] = [_as_value(field, item) for item in value]
        elif field.containing_oneof is None or message.HasField(field.name):
            fields[field.name] = _as_value(field, value)
    return fields


def _as_value(field: Any, value: Any) -> Any:
    if field.enum_type is not None:
        known = field.enum_type.values_by_number.get(value)
        return known.name if known else value  # as protobuf's own JSON does
    return value if field.message_type is None else _as_object(value)
