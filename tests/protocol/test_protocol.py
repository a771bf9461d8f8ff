import subprocess
import sys
from random import Random

import pytest

from arena.protocol import arena_pb2 as pb
from arena.protocol.bot_side import Memory, read_welcome, write_hello
from arena.protocol.referee_side import Conversation, ProtocolViolation, read_hello, write_welcome
from arena.rules import AllPass, Call, Card, Contract, Dealing, Game, HouseRules, Phase, Seat, Suit, make_deal
from tests.commands import ROOT
from tests.positions import apply_moves, game_from, random_game, random_steps

VIEW_FIELDS = [
    *("rules", "seat", "seed", "dealer", "turn_up", "phase", "contract", "declarers", "trumps", "tricks_won"),
    *("scores", "penalty", "hand", "legal", "shown", "calls", "plays"),
]


def facts(view):
    return {field: repr(getattr(view, field)) for field in VIEW_FIELDS} | {"random": view.random()}


def tell(conversation, game, seat, game_id=7):
    """The batch that gives a seat its decision, or its ending."""
    news = [(game_id, game.view(seat))]
    return (
        conversation.write_batch([], news, 1.5) if game.is_over else conversation.write_batch(news, [], 1.5)
    )


def only_message(data):
    batch = pb.PlayResponse.FromString(data).batch
    (message,) = [*batch.decisions, *batch.endings]
    return message


def names(cards):
    return [pb.Card.Name(card).removeprefix("CARD_") for card in cards]


def hearers(game):
    return list(Seat) if game.is_over else [game.turn]


def test_the_generated_code_is_not_stale(tmp_path):
    protoc = [sys.executable, "-m", "grpc_tools.protoc", "--proto_path=arena/protocol=proto/soloarena/v1"]
    outputs = [f"--python_out={tmp_path}", f"--pyi_out={tmp_path}"]
    subprocess.run([*protoc, *outputs, "arena/protocol/arena.proto"], cwd=ROOT, check=True)
    for name in ("arena/protocol/arena_pb2.py", "arena/protocol/arena_pb2.pyi"):
        assert (tmp_path / name).read_text() == (ROOT / name).read_text(), "run scripts/generate-protocol"


def test_a_hello_carries_the_version_and_the_token():
    hello = read_hello(write_hello("open sesame"))
    assert (hello.protocol_version, hello.token) == (1, "open sesame")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"\xff\xff\xff", "not a PlayRequest"),
        (b"", "an empty message"),
        (pb.PlayRequest(answers=pb.Answers(batch_id=1)).SerializeToString(), "expected hello"),
        (pb.PlayRequest(hello=pb.Hello(protocol_version=2)).SerializeToString(), "version 2.*version 1"),
    ],
)
def test_a_bad_hello_is_explained(data, message):
    with pytest.raises(ProtocolViolation, match=message):
        read_hello(data)


@pytest.mark.parametrize("all_pass", AllPass)
@pytest.mark.parametrize("dealing", Dealing)
def test_the_welcome_carries_the_house_rules(all_pass, dealing):
    rules = HouseRules(5, 12, 1, 2, all_pass, dealing)
    assert read_welcome(write_welcome(rules, pb.Limits(max_batch=9))) == rules


@pytest.mark.parametrize("seed", range(20))
def test_a_decision_is_enough_for_a_bot_that_keeps_no_state(seed):
    conversation = Conversation()
    for game in random_steps(seed):
        if game.is_over:
            break
        view = game.view(game.turn)
        sent = only_message(tell(conversation, game, game.turn, game_id=int(game.turn)))
        playing = view.phase is Phase.PLAY
        kind = {Phase.CALL: "CALL", Phase.TRUMPS: "TRUMPS", Phase.PLAY: "CARD"}[view.phase]
        assert sent.kind == pb.DecisionKind.Value(f"DECISION_KIND_{kind}")
        assert (sent.seat, sent.dealer, sent.seed) == (view.seat + 1, view.dealer + 1, view.seed)
        assert names([sent.turn_up]) == ["UNSPECIFIED" if view.tricks else view.turn_up.name]
        assert names(sent.hand) == [card.name for card in view.hand]
        assert names(sent.trick) == [card.name for card in view.trick]
        assert names(sent.legal_cards) == [card.name for card in view.legal_cards]
        assert list(sent.legal_calls) == [pb.Call.Value(f"CALL_{call.name}") for call in view.legal_calls]
        assert list(sent.legal_trumps) == ([1, 2, 3, 4] if view.phase is Phase.TRUMPS else [])
        assert sent.contract == (pb.Contract.Value(f"CONTRACT_{view.contract.name}") if view.contract else 0)
        assert sent.trumps == (pb.Suit.Value(f"SUIT_{view.trumps.name}") if view.trumps else 0)
        assert sent.leader == (view.leader + 1 if playing else 0)
        assert tuple(sent.tricks_won) == (view.tricks_won if playing else ())


@pytest.mark.parametrize("restart_chance", [0, 0.3, 1])
@pytest.mark.parametrize("seed", range(30))
def test_a_bot_rebuilds_the_referees_view_even_after_a_restart(seed, restart_chance):
    rng, processes = Random(seed), {}
    for game in random_steps(seed):
        for seat in hearers(game):
            if seat not in processes or rng.random() < restart_chance:
                processes[seat] = Conversation(), Memory(game.rules)
            conversation, memory = processes[seat]
            decisions, endings = memory.read_batch(tell(conversation, game, seat))
            (rebuilt,) = endings if game.is_over else decisions
            assert facts(rebuilt) == facts(game.view(seat))


def test_one_process_keeps_many_games_apart():
    rules, rng = HouseRules(), Random(1)
    recorded = {300 * seed + 1: random_game(seed) for seed in range(2, 60) if seed % 10 > 1}
    games = {game_id: Game(finished.deal, rules) for game_id, finished in recorded.items()}
    conversation, memory = Conversation(), Memory(rules)
    while games:
        decisions, endings = [], []
        for game_id in rng.sample(list(games), min(20, len(games))):
            game, seat, moves = games[game_id], Seat(game_id // 300 % 4), recorded[game_id].moves
            while not game.is_over and game.turn is not seat:
                game.apply(moves[game.moves_made][1])
            (endings if game.is_over else decisions).append((game_id, game.view(seat)))
        for game_id, view in endings:
            view.penalty = -game_id
            del games[game_id]
        to_decide, ended = memory.read_batch(conversation.write_batch(decisions, endings, 0))
        assert [facts(view) for view in to_decide + ended] == [facts(view) for _, view in decisions + endings]
        if decisions:
            moves = [recorded[game_id].moves[games[game_id].moves_made][1] for game_id, _ in decisions]
            answers = conversation.read_answers(memory.write_answers(to_decide, moves))
            for (game_id, _), answer, move in zip(decisions, answers, moves, strict=True):
                assert answer.move is move
                games[game_id].apply(move)


@pytest.mark.parametrize("seed", range(20))
def test_every_move_is_told_once_and_no_turned_trick_is_sent_again(seed):
    conversations, told = {seat: Conversation() for seat in Seat}, {seat: [] for seat in Seat}
    for game in random_steps(seed):
        for seat in hearers(game):
            message = only_message(tell(conversations[seat], game, seat))
            told[seat] += message.events
            turned = {card.name for trick in game.view(seat).tricks for card in trick.cards}
            present = [card for hand in message.shown for card in hand.cards]
            if not game.is_over:
                present += [*message.hand, *message.trick, *message.legal_cards, message.turn_up]
            assert not turned & set(names(present))
    moves = []
    for seat, move in game.finished().moves:
        field = {Call: "call", Suit: "trumps", Card: "card"}[type(move)]
        moves.append(pb.Event(seat=seat + 1, **{field: f"{type(move).__name__.upper()}_{move.name}"}))
    for seat, (first, *events) in told.items():
        assert names(first.dealt.hand) == [card.name for card in game.deal.hand(seat)]
        assert events == moves


def redeal(game, seat, rng):
    """Another deal that fits all that the rules let a seat know. It does not trust the view's `shown`."""
    view, deal = game.view(seat), game.deal
    known = {seat}
    if view.contract is Contract.OPEN_MISERE and view.tricks:
        known.add(view.declarers[0])
    if view.contract and view.contract.is_misere and seat in view.declarers and view.tricks_won[seat]:
        return deal
    fixed = {deal.turn_up, *(card for _, card in view.plays)}
    holders = {card: holder for holder in Seat for card in deal.hand(holder)}
    hidden = [card for card, holder in holders.items() if holder not in known and card not in fixed]
    voids = {(other, suit) for other in Seat for suit in Suit if view.is_void(other, suit)}
    for _ in range(len(hidden) * 2 if len(hidden) > 1 else 0):
        one, other = rng.sample(hidden, 2)
        if not voids & {(holders[one], other.suit), (holders[other], one.suit)}:
            holders[one], holders[other] = holders[other], holders[one]
    hands = [[card for card in holders if holders[card] is holder] for holder in Seat]
    return make_deal(deal.dealer, deal.turn_up, hands)


def bytes_sent(game, moves, seat):
    """All that a seat's process is sent during some moves, then what a restarted one would be."""
    conversation, sent = Conversation(), []
    for _, move in moves:
        if game.turn is seat:
            sent.append(tell(conversation, game, seat))
        game.apply(move)
    return [*sent, tell(conversation, game, seat), tell(Conversation(), game, seat)]


@pytest.mark.parametrize("contract", Contract, ids=str)
def test_redealing_the_unseen_cards_changes_no_byte(contract):
    rng, redealt = Random(0), 0
    for seed in range(4):
        moves = random_game(seed, contract).moves
        for index, game in enumerate(random_steps(seed, contract)):
            for seat in hearers(game):
                deal = redeal(game, seat, rng)
                redealt += deal != game.deal
                seeds = tuple(1 if other is seat else rng.getrandbits(53) for other in Seat)
                real, imagined = Game(game.deal, game.rules, (1, 1, 1, 1)), Game(deal, game.rules, seeds)
                assert bytes_sent(real, moves[:index], seat) == bytes_sent(imagined, moves[:index], seat)
    assert redealt > 20


def asked_twice():
    """A conversation that awaits the answers to games 1 and 2 of batch 1, and the batch."""
    conversation, view = Conversation(), game_from().view(Seat.NORTH)
    return conversation, conversation.write_batch([(1, view), (2, view)], [], 0)


def reply(*answers, batch_id=1):
    return pb.PlayRequest(answers=pb.Answers(batch_id=batch_id, answers=answers)).SerializeToString()


def test_answers_may_come_in_any_order_and_those_to_no_question_are_ignored():
    conversation, _ = asked_twice()
    data = reply(*[{"game_id": game_id, "call": call} for game_id, call in [(2, 4), (9, 1), (1, 1)]])
    assert [str(answer.move) for answer in conversation.read_answers(data)] == ["pass", "solo"]


@pytest.mark.parametrize(
    ("answers", "problem"),
    [
        ([], "no answer"),
        ([{}], "no call, trumps or card"),
        ([{"call": 1}, {"call": 1}], "two answers"),
        ([{"call": 0}], "unknown call number 0"),
        ([{"call": 11}], "unknown call number 11"),
        ([{"trumps": 5}], "unknown trumps number 5"),
        ([{"card": 31}], "unknown card number 31"),
        ([{"card": -1}], "unknown card number -1"),
        ([{"card": 2**31 - 1}], "unknown card number 2147483647"),
    ],
)
def test_a_malformed_answer_spoils_only_its_own_game(answers, problem):
    conversation, _ = asked_twice()
    data = reply(*[pb.Answer(game_id=1, **answer) for answer in answers], pb.Answer(game_id=2, call=1))
    bad, good = conversation.read_answers(data)
    assert bad.move is None
    assert problem in bad.problem
    assert good.move is Call.PASS


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"\xff\xff\xff", "not a PlayRequest"),
        (reply({"game_id": 1, "call": 1})[:-1], "not a PlayRequest"),
        (b"", "an empty message"),
        (write_hello(), "expected answers"),
        (reply(batch_id=2), "answered batch 2 when asked batch 1"),
    ],
)
def test_an_unusable_reply_is_a_violation(data, message):
    conversation, _ = asked_twice()
    with pytest.raises(ProtocolViolation, match=message):
        conversation.read_answers(data)


def test_a_mangled_reply_is_read_or_refused_and_nothing_worse():
    rng = Random(0)
    for _ in range(1000):
        data = bytearray(reply({"game_id": 1, "call": 1, "note": "è"}, {"game_id": 2, "card": 30}))
        data[rng.randrange(len(data))] = rng.randrange(256)
        try:
            answers = asked_twice()[0].read_answers(bytes(data))
        except ProtocolViolation:
            continue
        assert [answer.move is not None or answer.problem != "" for answer in answers] == [True, True]


def test_fields_from_a_later_version_are_ignored():
    answer = pb.Answer.FromString(pb.Answer(game_id=1, call=1).SerializeToString() + b"\x78\x01")
    assert asked_twice()[0].read_answers(reply(answer) + b"\x7a\x01x")[0].move is Call.PASS


def test_a_long_note_is_cut_to_200_characters():
    answers = asked_twice()[0].read_answers(reply({"game_id": 1, "call": 1, "note": "♠" * 300}))
    assert answers[0].note == "♠" * 200


def test_a_bot_that_returns_no_move_is_told_so_and_any_text_can_be_a_note():
    conversation, batch = asked_twice()
    memory = Memory(HouseRules())
    views, _ = memory.read_batch(batch)
    views[1].note = "half a pair: \ud800"
    bad, good = conversation.read_answers(memory.write_answers(views, ["pass", Call.SOLO]))
    assert bad.move is None
    assert "returned 'pass'" in bad.note
    assert (good.move, good.note) == (Call.SOLO, "half a pair: ?")


def test_batches_are_numbered_from_one_and_carry_the_bank():
    conversation, game = Conversation(), game_from()
    first = pb.PlayResponse.FromString(tell(conversation, game, Seat.NORTH)).batch
    apply_moves(game, "pass pass pass pass")
    second = pb.PlayResponse.FromString(tell(conversation, game, Seat.NORTH)).batch
    assert (first.batch_id, second.batch_id, first.bank_seconds) == (1, 2, 1.5)
