"""The numbers that the protocol gives to the rules' values. On the wire, zero always means unspecified."""

from typing import Any, Final

from arena.protocol import arena_pb2 as pb
from arena.rules import CARDS, AllPass, Call, Contract, Dealing, HouseRules, Seat, Suit

CARD_CODES: Final[list[Any]] = [16 * (card.suit + 1) + card.rank for card in CARDS]
CODES: Final[list[Any]] = [number + 1 for number in range(len(Call))]  # for seats, suits, calls and the rest

CARD_OF: Final = dict(zip(CARD_CODES, CARDS, strict=True))
SEAT_OF: Final = {seat + 1: seat for seat in Seat}
SUIT_OF: Final = {suit + 1: suit for suit in Suit}
CALL_OF: Final = {call + 1: call for call in Call}
CONTRACT_OF: Final = {contract + 1: contract for contract in Contract}


def rules_message(rules: HouseRules) -> pb.HouseRules:
    return pb.HouseRules(
        unit=rules.unit,
        solo_stake=rules.solo_stake,
        overtrick=rules.overtrick,
        undertrick=rules.undertrick,
        all_pass=f"ALL_PASS_{rules.all_pass.name}",
        dealing=f"DEALING_{rules.dealing.name}",
    )


def read_rules(message: pb.HouseRules) -> HouseRules:
    return HouseRules(
        message.unit,
        message.solo_stake,
        message.overtrick,
        message.undertrick,
        AllPass[pb.AllPass.Name(message.all_pass).removeprefix("ALL_PASS_")],
        Dealing[pb.Dealing.Name(message.dealing).removeprefix("DEALING_")],
    )
