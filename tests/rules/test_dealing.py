import hashlib
import hmac
from collections import Counter

import pytest

from arena.rules import CARDS, Card, Dealing, Seat, deal_board, hand_text, make_deal, parse_hand, seat_seeds
from arena.rules.dealing import commitment, cut, deal_pack, shuffled_pack
from tests.positions import MIXED, deal_from


def hands_text(deal):
    return " ".join(hand_text(deal.hand(seat)) for seat in Seat)


def documented_board(secret, board, packets):
    """The generator as `docs/rules.md` gives it, sharing no code with the arena."""

    def draw(purpose):
        return hmac.new(secret.encode("utf-8"), b"%s:%d" % (purpose, board), hashlib.sha512).hexdigest()

    pack = [suit + rank for suit in "SHDC" for rank in "23456789TJQKA"]
    number = int(draw(b"deal"), 16)
    for size in range(52, 1, -1):
        pack[size - 1], pack[number % size] = pack[number % size], pack[size - 1]
        number //= size
    dealer, turn_up = (board - 1) % 4, pack[-1]
    hands = [set(), set(), set(), set()]
    for packet in packets:
        for step in (1, 2, 3, 4):
            hands[(dealer + step) % 4].update(pack.pop(0) for _ in range(packet))
    seeds = tuple(int(draw(b"seeds")[16 * seat :][:16], 16) // 2048 for seat in range(4))
    return "NESW"[dealer], turn_up, hands, seeds


@pytest.mark.parametrize(
    ("dealing", "packets"), [(Dealing.THREES, [3, 3, 3, 3, 1]), (Dealing.SINGLY, [1] * 13)]
)
@pytest.mark.parametrize("secret", ["example", "misère", "0f" * 32, "long" * 100])
def test_the_generator_is_the_documented_one(secret, dealing, packets):
    for board in (1, 2, 3, 4, 5, 1_000_000):
        deal = deal_board(secret, board, dealing)
        hands = [{str(card) for card in deal.hand(seat)} for seat in Seat]
        actual = (str(deal.dealer), str(deal.turn_up), hands, seat_seeds(secret, board))
        assert actual == documented_board(secret, board, packets)


def test_the_published_test_vector_never_changes():
    assert commitment("example") == "50d858e0985ecc7f60418aaf0cc5ab587f42c2570a884095a9e8ccacd0f6545c"
    assert deal_board("example", 1).turn_up is Card.H6
    assert (
        hands_text(deal_board("example", 1))
        == "T93.864.A842.K52 AQ64.QJT93.53.84 8.A5.KQJT6.J9763 KJ752.K72.97.AQT"
    )
    assert (
        hands_text(deal_board("example", 1, Dealing.SINGLY))
        == "95.76542.984.J93 82.AT9.T7653.AQ8 6.Q83.AKQJ.76542 AKQJT743.KJ.2.KT"
    )
    assert seat_seeds("example", 1) == (
        5226201144174960,
        8915349554182861,
        7886836019317002,
        2966274367351349,
    )


@pytest.mark.parametrize(
    ("dealing", "eldest"), [(Dealing.THREES, "A432.AK32.AKQ2.J"), (Dealing.SINGLY, "AT62.K95.Q84.J73")]
)
def test_the_deal_begins_with_eldest_and_ends_with_the_turn_up(dealing, eldest):
    deal = deal_pack(range(52), Seat.SOUTH, dealing)
    assert hand_text(deal.hand(Seat.WEST)) == eldest
    assert deal.turn_up is Card.CA
    assert Card.CA in deal.hand(Seat.SOUTH)


def test_every_card_is_as_likely_to_be_turned_up():
    counts = Counter(shuffled_pack("fair", board)[51] for board in range(1, 5201))
    assert sum((counts[card] - 100) ** 2 / 100 for card in range(52)) < 90  # chi-squared, 51 degrees


def test_the_cut_puts_the_ace_low_and_ties_cut_again_among_themselves():
    most_cuts = 0
    for secret in range(300):
        order, cuts = cut(str(secret))
        ranks = {player: [drawn[player].rank % 14 for drawn in cuts if player in drawn] for player in order}
        assert order == sorted(range(4), key=ranks.get)
        assert len({tuple(drawn) for drawn in ranks.values()}) == 4
        for player, drawn in ranks.items():
            tied_so_far = drawn[:-1]
            assert any(ranks[other][: len(tied_so_far)] == tied_so_far for other in order if other != player)
        most_cuts = max(most_cuts, len(cuts))
    assert most_cuts >= 3


@pytest.mark.parametrize(
    ("hands", "turn_up", "message"),
    [
        (MIXED, "SA", "the turn-up SA is not in the hand of the dealer, W"),
        (MIXED.replace("AJ87", "KJ87"), "H3", "SK is dealt twice; SA is missing"),
        (MIXED.replace("AJ87", "J87").replace("9532", "A9532"), "H3", "N has 12 cards; E has 14 cards"),
        (MIXED.replace("AJ87.6", "AJ876"), "H3", "needs four suits"),
        (MIXED.replace("AJ87", "AJ81"), "H3", "'S1' is not a card"),
    ],
)
def test_an_impossible_deal_says_why(hands, turn_up, message):
    with pytest.raises(ValueError, match=message):
        deal_from(hands, turn_up=turn_up)


def test_a_deal_needs_four_hands():
    with pytest.raises(ValueError, match="4 hands, not 1"):
        make_deal(Seat.NORTH, Card.SA, [CARDS])


def test_a_hand_reads_back_as_it_was_written():
    assert hand_text(parse_hand("AJ87..T7653.K982")) == "AJ87..T7653.K982"
