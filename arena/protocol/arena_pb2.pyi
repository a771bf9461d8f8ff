from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class DecisionKind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    DECISION_KIND_UNSPECIFIED: _ClassVar[DecisionKind]
    DECISION_KIND_CALL: _ClassVar[DecisionKind]
    DECISION_KIND_TRUMPS: _ClassVar[DecisionKind]
    DECISION_KIND_CARD: _ClassVar[DecisionKind]

class Seat(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    SEAT_UNSPECIFIED: _ClassVar[Seat]
    SEAT_NORTH: _ClassVar[Seat]
    SEAT_EAST: _ClassVar[Seat]
    SEAT_SOUTH: _ClassVar[Seat]
    SEAT_WEST: _ClassVar[Seat]

class Suit(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    SUIT_UNSPECIFIED: _ClassVar[Suit]
    SUIT_SPADES: _ClassVar[Suit]
    SUIT_HEARTS: _ClassVar[Suit]
    SUIT_DIAMONDS: _ClassVar[Suit]
    SUIT_CLUBS: _ClassVar[Suit]

class Call(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    CALL_UNSPECIFIED: _ClassVar[Call]
    CALL_PASS: _ClassVar[Call]
    CALL_PROPOSE: _ClassVar[Call]
    CALL_ACCEPT: _ClassVar[Call]
    CALL_SOLO: _ClassVar[Call]
    CALL_MISERE: _ClassVar[Call]
    CALL_ABUNDANCE: _ClassVar[Call]
    CALL_ROYAL_ABUNDANCE: _ClassVar[Call]
    CALL_OPEN_MISERE: _ClassVar[Call]
    CALL_DECLARED_ABUNDANCE: _ClassVar[Call]
    CALL_ROYAL_DECLARED_ABUNDANCE: _ClassVar[Call]

class Contract(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    CONTRACT_UNSPECIFIED: _ClassVar[Contract]
    CONTRACT_PASSED_OUT: _ClassVar[Contract]
    CONTRACT_GENERAL_MISERE: _ClassVar[Contract]
    CONTRACT_PROP_AND_COP: _ClassVar[Contract]
    CONTRACT_SOLO: _ClassVar[Contract]
    CONTRACT_MISERE: _ClassVar[Contract]
    CONTRACT_ABUNDANCE: _ClassVar[Contract]
    CONTRACT_ROYAL_ABUNDANCE: _ClassVar[Contract]
    CONTRACT_OPEN_MISERE: _ClassVar[Contract]
    CONTRACT_DECLARED_ABUNDANCE: _ClassVar[Contract]
    CONTRACT_ROYAL_DECLARED_ABUNDANCE: _ClassVar[Contract]

class AllPass(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    ALL_PASS_UNSPECIFIED: _ClassVar[AllPass]
    ALL_PASS_REDEAL: _ClassVar[AllPass]
    ALL_PASS_MOST_TRICKS: _ClassVar[AllPass]
    ALL_PASS_LAST_TRICK: _ClassVar[AllPass]

class Dealing(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    DEALING_UNSPECIFIED: _ClassVar[Dealing]
    DEALING_THREES: _ClassVar[Dealing]
    DEALING_SINGLY: _ClassVar[Dealing]

class Card(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    CARD_UNSPECIFIED: _ClassVar[Card]
    CARD_S2: _ClassVar[Card]
    CARD_S3: _ClassVar[Card]
    CARD_S4: _ClassVar[Card]
    CARD_S5: _ClassVar[Card]
    CARD_S6: _ClassVar[Card]
    CARD_S7: _ClassVar[Card]
    CARD_S8: _ClassVar[Card]
    CARD_S9: _ClassVar[Card]
    CARD_ST: _ClassVar[Card]
    CARD_SJ: _ClassVar[Card]
    CARD_SQ: _ClassVar[Card]
    CARD_SK: _ClassVar[Card]
    CARD_SA: _ClassVar[Card]
    CARD_H2: _ClassVar[Card]
    CARD_H3: _ClassVar[Card]
    CARD_H4: _ClassVar[Card]
    CARD_H5: _ClassVar[Card]
    CARD_H6: _ClassVar[Card]
    CARD_H7: _ClassVar[Card]
    CARD_H8: _ClassVar[Card]
    CARD_H9: _ClassVar[Card]
    CARD_HT: _ClassVar[Card]
    CARD_HJ: _ClassVar[Card]
    CARD_HQ: _ClassVar[Card]
    CARD_HK: _ClassVar[Card]
    CARD_HA: _ClassVar[Card]
    CARD_D2: _ClassVar[Card]
    CARD_D3: _ClassVar[Card]
    CARD_D4: _ClassVar[Card]
    CARD_D5: _ClassVar[Card]
    CARD_D6: _ClassVar[Card]
    CARD_D7: _ClassVar[Card]
    CARD_D8: _ClassVar[Card]
    CARD_D9: _ClassVar[Card]
    CARD_DT: _ClassVar[Card]
    CARD_DJ: _ClassVar[Card]
    CARD_DQ: _ClassVar[Card]
    CARD_DK: _ClassVar[Card]
    CARD_DA: _ClassVar[Card]
    CARD_C2: _ClassVar[Card]
    CARD_C3: _ClassVar[Card]
    CARD_C4: _ClassVar[Card]
    CARD_C5: _ClassVar[Card]
    CARD_C6: _ClassVar[Card]
    CARD_C7: _ClassVar[Card]
    CARD_C8: _ClassVar[Card]
    CARD_C9: _ClassVar[Card]
    CARD_CT: _ClassVar[Card]
    CARD_CJ: _ClassVar[Card]
    CARD_CQ: _ClassVar[Card]
    CARD_CK: _ClassVar[Card]
    CARD_CA: _ClassVar[Card]
DECISION_KIND_UNSPECIFIED: DecisionKind
DECISION_KIND_CALL: DecisionKind
DECISION_KIND_TRUMPS: DecisionKind
DECISION_KIND_CARD: DecisionKind
SEAT_UNSPECIFIED: Seat
SEAT_NORTH: Seat
SEAT_EAST: Seat
SEAT_SOUTH: Seat
SEAT_WEST: Seat
SUIT_UNSPECIFIED: Suit
SUIT_SPADES: Suit
SUIT_HEARTS: Suit
SUIT_DIAMONDS: Suit
SUIT_CLUBS: Suit
CALL_UNSPECIFIED: Call
CALL_PASS: Call
CALL_PROPOSE: Call
CALL_ACCEPT: Call
CALL_SOLO: Call
CALL_MISERE: Call
CALL_ABUNDANCE: Call
CALL_ROYAL_ABUNDANCE: Call
CALL_OPEN_MISERE: Call
CALL_DECLARED_ABUNDANCE: Call
CALL_ROYAL_DECLARED_ABUNDANCE: Call
CONTRACT_UNSPECIFIED: Contract
CONTRACT_PASSED_OUT: Contract
CONTRACT_GENERAL_MISERE: Contract
CONTRACT_PROP_AND_COP: Contract
CONTRACT_SOLO: Contract
CONTRACT_MISERE: Contract
CONTRACT_ABUNDANCE: Contract
CONTRACT_ROYAL_ABUNDANCE: Contract
CONTRACT_OPEN_MISERE: Contract
CONTRACT_DECLARED_ABUNDANCE: Contract
CONTRACT_ROYAL_DECLARED_ABUNDANCE: Contract
ALL_PASS_UNSPECIFIED: AllPass
ALL_PASS_REDEAL: AllPass
ALL_PASS_MOST_TRICKS: AllPass
ALL_PASS_LAST_TRICK: AllPass
DEALING_UNSPECIFIED: Dealing
DEALING_THREES: Dealing
DEALING_SINGLY: Dealing
CARD_UNSPECIFIED: Card
CARD_S2: Card
CARD_S3: Card
CARD_S4: Card
CARD_S5: Card
CARD_S6: Card
CARD_S7: Card
CARD_S8: Card
CARD_S9: Card
CARD_ST: Card
CARD_SJ: Card
CARD_SQ: Card
CARD_SK: Card
CARD_SA: Card
CARD_H2: Card
CARD_H3: Card
CARD_H4: Card
CARD_H5: Card
CARD_H6: Card
CARD_H7: Card
CARD_H8: Card
CARD_H9: Card
CARD_HT: Card
CARD_HJ: Card
CARD_HQ: Card
CARD_HK: Card
CARD_HA: Card
CARD_D2: Card
CARD_D3: Card
CARD_D4: Card
CARD_D5: Card
CARD_D6: Card
CARD_D7: Card
CARD_D8: Card
CARD_D9: Card
CARD_DT: Card
CARD_DJ: Card
CARD_DQ: Card
CARD_DK: Card
CARD_DA: Card
CARD_C2: Card
CARD_C3: Card
CARD_C4: Card
CARD_C5: Card
CARD_C6: Card
CARD_C7: Card
CARD_C8: Card
CARD_C9: Card
CARD_CT: Card
CARD_CJ: Card
CARD_CQ: Card
CARD_CK: Card
CARD_CA: Card

class PlayRequest(_message.Message):
    __slots__ = ("hello", "answers", "problem")
    HELLO_FIELD_NUMBER: _ClassVar[int]
    ANSWERS_FIELD_NUMBER: _ClassVar[int]
    PROBLEM_FIELD_NUMBER: _ClassVar[int]
    hello: Hello
    answers: Answers
    problem: str
    def __init__(self, hello: _Optional[_Union[Hello, _Mapping]] = ..., answers: _Optional[_Union[Answers, _Mapping]] = ..., problem: _Optional[str] = ...) -> None: ...

class PlayResponse(_message.Message):
    __slots__ = ("welcome", "batch")
    WELCOME_FIELD_NUMBER: _ClassVar[int]
    BATCH_FIELD_NUMBER: _ClassVar[int]
    welcome: Welcome
    batch: Batch
    def __init__(self, welcome: _Optional[_Union[Welcome, _Mapping]] = ..., batch: _Optional[_Union[Batch, _Mapping]] = ...) -> None: ...

class Hello(_message.Message):
    __slots__ = ("protocol_version", "token")
    PROTOCOL_VERSION_FIELD_NUMBER: _ClassVar[int]
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    protocol_version: int
    token: str
    def __init__(self, protocol_version: _Optional[int] = ..., token: _Optional[str] = ...) -> None: ...

class Welcome(_message.Message):
    __slots__ = ("protocol_version", "rules", "limits")
    PROTOCOL_VERSION_FIELD_NUMBER: _ClassVar[int]
    RULES_FIELD_NUMBER: _ClassVar[int]
    LIMITS_FIELD_NUMBER: _ClassVar[int]
    protocol_version: int
    rules: HouseRules
    limits: Limits
    def __init__(self, protocol_version: _Optional[int] = ..., rules: _Optional[_Union[HouseRules, _Mapping]] = ..., limits: _Optional[_Union[Limits, _Mapping]] = ...) -> None: ...

class HouseRules(_message.Message):
    __slots__ = ("unit", "solo_stake", "overtrick", "undertrick", "all_pass", "dealing")
    UNIT_FIELD_NUMBER: _ClassVar[int]
    SOLO_STAKE_FIELD_NUMBER: _ClassVar[int]
    OVERTRICK_FIELD_NUMBER: _ClassVar[int]
    UNDERTRICK_FIELD_NUMBER: _ClassVar[int]
    ALL_PASS_FIELD_NUMBER: _ClassVar[int]
    DEALING_FIELD_NUMBER: _ClassVar[int]
    unit: int
    solo_stake: int
    overtrick: int
    undertrick: int
    all_pass: AllPass
    dealing: Dealing
    def __init__(self, unit: _Optional[int] = ..., solo_stake: _Optional[int] = ..., overtrick: _Optional[int] = ..., undertrick: _Optional[int] = ..., all_pass: _Optional[_Union[AllPass, str]] = ..., dealing: _Optional[_Union[Dealing, str]] = ...) -> None: ...

class Limits(_message.Message):
    __slots__ = ("bank_seconds", "decision_seconds", "idle_seconds", "memory_mib", "max_batch")
    BANK_SECONDS_FIELD_NUMBER: _ClassVar[int]
    DECISION_SECONDS_FIELD_NUMBER: _ClassVar[int]
    IDLE_SECONDS_FIELD_NUMBER: _ClassVar[int]
    MEMORY_MIB_FIELD_NUMBER: _ClassVar[int]
    MAX_BATCH_FIELD_NUMBER: _ClassVar[int]
    bank_seconds: float
    decision_seconds: float
    idle_seconds: float
    memory_mib: int
    max_batch: int
    def __init__(self, bank_seconds: _Optional[float] = ..., decision_seconds: _Optional[float] = ..., idle_seconds: _Optional[float] = ..., memory_mib: _Optional[int] = ..., max_batch: _Optional[int] = ...) -> None: ...

class Batch(_message.Message):
    __slots__ = ("batch_id", "decisions", "endings", "bank_seconds", "seconds")
    BATCH_ID_FIELD_NUMBER: _ClassVar[int]
    DECISIONS_FIELD_NUMBER: _ClassVar[int]
    ENDINGS_FIELD_NUMBER: _ClassVar[int]
    BANK_SECONDS_FIELD_NUMBER: _ClassVar[int]
    SECONDS_FIELD_NUMBER: _ClassVar[int]
    batch_id: int
    decisions: _containers.RepeatedCompositeFieldContainer[Decision]
    endings: _containers.RepeatedCompositeFieldContainer[Ending]
    bank_seconds: float
    seconds: float
    def __init__(self, batch_id: _Optional[int] = ..., decisions: _Optional[_Iterable[_Union[Decision, _Mapping]]] = ..., endings: _Optional[_Iterable[_Union[Ending, _Mapping]]] = ..., bank_seconds: _Optional[float] = ..., seconds: _Optional[float] = ...) -> None: ...

class Decision(_message.Message):
    __slots__ = ("game_id", "kind", "seat", "seed", "dealer", "turn_up", "hand", "legal_calls", "legal_trumps", "legal_cards", "contract", "declarers", "trumps", "leader", "trick", "tricks_won", "shown", "events")
    GAME_ID_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    SEAT_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    DEALER_FIELD_NUMBER: _ClassVar[int]
    TURN_UP_FIELD_NUMBER: _ClassVar[int]
    HAND_FIELD_NUMBER: _ClassVar[int]
    LEGAL_CALLS_FIELD_NUMBER: _ClassVar[int]
    LEGAL_TRUMPS_FIELD_NUMBER: _ClassVar[int]
    LEGAL_CARDS_FIELD_NUMBER: _ClassVar[int]
    CONTRACT_FIELD_NUMBER: _ClassVar[int]
    DECLARERS_FIELD_NUMBER: _ClassVar[int]
    TRUMPS_FIELD_NUMBER: _ClassVar[int]
    LEADER_FIELD_NUMBER: _ClassVar[int]
    TRICK_FIELD_NUMBER: _ClassVar[int]
    TRICKS_WON_FIELD_NUMBER: _ClassVar[int]
    SHOWN_FIELD_NUMBER: _ClassVar[int]
    EVENTS_FIELD_NUMBER: _ClassVar[int]
    game_id: int
    kind: DecisionKind
    seat: Seat
    seed: int
    dealer: Seat
    turn_up: Card
    hand: _containers.RepeatedScalarFieldContainer[Card]
    legal_calls: _containers.RepeatedScalarFieldContainer[Call]
    legal_trumps: _containers.RepeatedScalarFieldContainer[Suit]
    legal_cards: _containers.RepeatedScalarFieldContainer[Card]
    contract: Contract
    declarers: _containers.RepeatedScalarFieldContainer[Seat]
    trumps: Suit
    leader: Seat
    trick: _containers.RepeatedScalarFieldContainer[Card]
    tricks_won: _containers.RepeatedScalarFieldContainer[int]
    shown: _containers.RepeatedCompositeFieldContainer[Hand]
    events: _containers.RepeatedCompositeFieldContainer[Event]
    def __init__(self, game_id: _Optional[int] = ..., kind: _Optional[_Union[DecisionKind, str]] = ..., seat: _Optional[_Union[Seat, str]] = ..., seed: _Optional[int] = ..., dealer: _Optional[_Union[Seat, str]] = ..., turn_up: _Optional[_Union[Card, str]] = ..., hand: _Optional[_Iterable[_Union[Card, str]]] = ..., legal_calls: _Optional[_Iterable[_Union[Call, str]]] = ..., legal_trumps: _Optional[_Iterable[_Union[Suit, str]]] = ..., legal_cards: _Optional[_Iterable[_Union[Card, str]]] = ..., contract: _Optional[_Union[Contract, str]] = ..., declarers: _Optional[_Iterable[_Union[Seat, str]]] = ..., trumps: _Optional[_Union[Suit, str]] = ..., leader: _Optional[_Union[Seat, str]] = ..., trick: _Optional[_Iterable[_Union[Card, str]]] = ..., tricks_won: _Optional[_Iterable[int]] = ..., shown: _Optional[_Iterable[_Union[Hand, _Mapping]]] = ..., events: _Optional[_Iterable[_Union[Event, _Mapping]]] = ...) -> None: ...

class Ending(_message.Message):
    __slots__ = ("game_id", "seat", "events", "contract", "declarers", "trumps", "tricks_won", "scores", "shown", "penalty")
    GAME_ID_FIELD_NUMBER: _ClassVar[int]
    SEAT_FIELD_NUMBER: _ClassVar[int]
    EVENTS_FIELD_NUMBER: _ClassVar[int]
    CONTRACT_FIELD_NUMBER: _ClassVar[int]
    DECLARERS_FIELD_NUMBER: _ClassVar[int]
    TRUMPS_FIELD_NUMBER: _ClassVar[int]
    TRICKS_WON_FIELD_NUMBER: _ClassVar[int]
    SCORES_FIELD_NUMBER: _ClassVar[int]
    SHOWN_FIELD_NUMBER: _ClassVar[int]
    PENALTY_FIELD_NUMBER: _ClassVar[int]
    game_id: int
    seat: Seat
    events: _containers.RepeatedCompositeFieldContainer[Event]
    contract: Contract
    declarers: _containers.RepeatedScalarFieldContainer[Seat]
    trumps: Suit
    tricks_won: _containers.RepeatedScalarFieldContainer[int]
    scores: _containers.RepeatedScalarFieldContainer[int]
    shown: _containers.RepeatedCompositeFieldContainer[Hand]
    penalty: int
    def __init__(self, game_id: _Optional[int] = ..., seat: _Optional[_Union[Seat, str]] = ..., events: _Optional[_Iterable[_Union[Event, _Mapping]]] = ..., contract: _Optional[_Union[Contract, str]] = ..., declarers: _Optional[_Iterable[_Union[Seat, str]]] = ..., trumps: _Optional[_Union[Suit, str]] = ..., tricks_won: _Optional[_Iterable[int]] = ..., scores: _Optional[_Iterable[int]] = ..., shown: _Optional[_Iterable[_Union[Hand, _Mapping]]] = ..., penalty: _Optional[int] = ...) -> None: ...

class Event(_message.Message):
    __slots__ = ("seat", "call", "trumps", "card", "dealt")
    SEAT_FIELD_NUMBER: _ClassVar[int]
    CALL_FIELD_NUMBER: _ClassVar[int]
    TRUMPS_FIELD_NUMBER: _ClassVar[int]
    CARD_FIELD_NUMBER: _ClassVar[int]
    DEALT_FIELD_NUMBER: _ClassVar[int]
    seat: Seat
    call: Call
    trumps: Suit
    card: Card
    dealt: Dealt
    def __init__(self, seat: _Optional[_Union[Seat, str]] = ..., call: _Optional[_Union[Call, str]] = ..., trumps: _Optional[_Union[Suit, str]] = ..., card: _Optional[_Union[Card, str]] = ..., dealt: _Optional[_Union[Dealt, _Mapping]] = ...) -> None: ...

class Dealt(_message.Message):
    __slots__ = ("hand", "turn_up", "seed")
    HAND_FIELD_NUMBER: _ClassVar[int]
    TURN_UP_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    hand: _containers.RepeatedScalarFieldContainer[Card]
    turn_up: Card
    seed: int
    def __init__(self, hand: _Optional[_Iterable[_Union[Card, str]]] = ..., turn_up: _Optional[_Union[Card, str]] = ..., seed: _Optional[int] = ...) -> None: ...

class Hand(_message.Message):
    __slots__ = ("seat", "cards")
    SEAT_FIELD_NUMBER: _ClassVar[int]
    CARDS_FIELD_NUMBER: _ClassVar[int]
    seat: Seat
    cards: _containers.RepeatedScalarFieldContainer[Card]
    def __init__(self, seat: _Optional[_Union[Seat, str]] = ..., cards: _Optional[_Iterable[_Union[Card, str]]] = ...) -> None: ...

class Answers(_message.Message):
    __slots__ = ("batch_id", "answers")
    BATCH_ID_FIELD_NUMBER: _ClassVar[int]
    ANSWERS_FIELD_NUMBER: _ClassVar[int]
    batch_id: int
    answers: _containers.RepeatedCompositeFieldContainer[Answer]
    def __init__(self, batch_id: _Optional[int] = ..., answers: _Optional[_Iterable[_Union[Answer, _Mapping]]] = ...) -> None: ...

class Answer(_message.Message):
    __slots__ = ("game_id", "call", "trumps", "card", "note", "metrics")
    class MetricsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: float
        def __init__(self, key: _Optional[str] = ..., value: _Optional[float] = ...) -> None: ...
    GAME_ID_FIELD_NUMBER: _ClassVar[int]
    CALL_FIELD_NUMBER: _ClassVar[int]
    TRUMPS_FIELD_NUMBER: _ClassVar[int]
    CARD_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    METRICS_FIELD_NUMBER: _ClassVar[int]
    game_id: int
    call: Call
    trumps: Suit
    card: Card
    note: str
    metrics: _containers.ScalarMap[str, float]
    def __init__(self, game_id: _Optional[int] = ..., call: _Optional[_Union[Call, str]] = ..., trumps: _Optional[_Union[Suit, str]] = ..., card: _Optional[_Union[Card, str]] = ..., note: _Optional[str] = ..., metrics: _Optional[_Mapping[str, float]] = ...) -> None: ...
