"""Games written as text, and seeded random games, for any test that needs one."""

from random import Random

from arena.rules import (
    SEATS,
    AllPass,
    Call,
    Card,
    Contract,
    Game,
    HouseRules,
    Phase,
    Seat,
    Suit,
    deal_board,
    make_deal,
    parse_hand,
    seat_seeds,
)

# Hands are in the order N, E, S, W, each as spades.hearts.diamonds.clubs.
MIXED = "AJ87.6.T7653.K98 9532.T42.98.AJ32 KQ.AQ975.AQ.QT64 T64.KJ83.KJ42.75"
ONE_SUIT_EACH = "AKQJT98765432... .AKQJT98765432.. ..AKQJT98765432. ...AKQJT98765432"


def deal_from(hands=MIXED, dealer="W", turn_up=None):
    """Unless it is given, the turn-up is the dealer's lowest card of his first suit."""
    cards = [parse_hand(hand) for hand in hands.split()]
    seat = Seat.parse(dealer)
    return make_deal(seat, Card.parse(turn_up) if turn_up else cards[seat][0], cards)


def game_from(moves="", hands=MIXED, dealer="W", turn_up=None, **rules):
    """A game after some moves. West deals unless told otherwise, so north is eldest."""
    return apply_moves(Game(deal_from(hands, dealer, turn_up), HouseRules(**rules)), moves)


def parse_move(word):
    return (Suit if len(word) == 1 else Card if len(word) == 2 else Call).parse(word)


def apply_moves(game, moves):
    """Makes moves written like `abundance pass pass pass H DT`. Written `N:pass`, the seat is checked."""
    for word in moves.split():
        seat, _, move = word.rpartition(":")
        assert not seat or seat == str(game.turn), f"it is {game.turn}'s turn at {word}"
        game.apply(parse_move(move))
    return game


def legal_text(game):
    return " ".join(str(move) for move in game.view(game.turn).legal)


def play_out(game, choose=lambda view: view.legal[0]):
    """Finishes a game, by default with passes and the first legal card."""
    while not game.is_over:
        game.apply(choose(game.view(game.turn)))
    return game.finished()


def random_steps(seed, contract=None):
    """Yields one `Game` before each random move, and once more when it is over.

    It ends in `contract`. Without one, any ten seeds in a row reach all ten contracts.
    """
    contract = Contract(seed % len(Contract)) if contract is None else contract
    rng = Random(seed)
    all_pass = rng.choice(list(AllPass))
    if contract is Contract.PASSED_OUT:
        all_pass = AllPass.REDEAL
    elif contract is Contract.GENERAL_MISERE:
        all_pass = rng.choice([AllPass.MOST_TRICKS, AllPass.LAST_TRICK])
    rules = HouseRules(rng.randint(1, 9), rng.randint(1, 12), rng.randint(0, 3), rng.randint(0, 3), all_pass)
    board = rng.randint(1, 1000)
    start = (deal_board(f"game {seed}", board), rules, seat_seeds(f"game {seed}", board))
    game = Game(*start)
    for call in _auction_for(contract, start, rng):
        yield game
        game.apply(call)
    while not game.is_over:
        yield game
        game.apply(_random_move(game.view(game.turn), rng))
    yield game


def random_game(seed, contract=None):
    """The `FinishedGame` at the end of `random_steps`."""
    *_, game = random_steps(seed, contract)
    return game.finished()


def _auction_for(contract, start, rng):
    highest = max(int(contract), Call.PROPOSE)
    while True:
        game, calls = Game(*start), []
        while game.phase is Phase.CALL:
            calls.append(rng.choice([call for call in game.view(game.turn).legal_calls if call <= highest]))
            game.apply(calls[-1])
        if game.view(SEATS[0]).contract is contract:
            return calls


def _random_move(view, rng):
    """Leans the caller's way in contracts that end early, so that they sometimes last."""
    if view.phase is Phase.PLAY and view.declarers and view.contract.tricks in (0, 13) and rng.random() < 0.8:
        plays_high = (view.seat in view.declarers) == (view.contract.tricks == 13)
        return (max if plays_high else min)(view.legal_cards, key=lambda card: card.rank)
    return rng.choice(view.legal)
