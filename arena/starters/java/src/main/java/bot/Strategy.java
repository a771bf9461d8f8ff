package bot;

import static java.util.Comparator.comparing;

import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import soloarena.v1.Call;
import soloarena.v1.Card;
import soloarena.v1.Decision;
import soloarena.v1.Seat;
import soloarena.v1.Suit;

/** The whole strategy. proto/soloarena/v1/arena.proto describes every field of a Decision. */
final class Strategy {
  private record Ambition(Call call, int needed) {}

  private static final int KING = 13;
  private static final List<Ambition> AMBITIONS =
      List.of(
          new Ambition(Call.CALL_SOLO, 6),
          new Ambition(Call.CALL_ACCEPT, 3),
          new Ambition(Call.CALL_PROPOSE, 4));

  /** Counts aces, kings and long trumps, and calls what they are worth. */
  static Call call(Decision view, Consumer<String> note) {
    long honours = view.getHandList().stream().filter(card -> rank(card) >= KING).count();
    long tricks = honours + Math.max(0, length(view, suit(view.getTurnUp())) - 3);
    for (Ambition ambition : AMBITIONS) {
      if (tricks >= ambition.needed() && view.getLegalCallsList().contains(ambition.call())) {
        note.accept("expects " + tricks + " tricks");
        return ambition.call();
      }
    }
    return Call.CALL_PASS;
  }

  /** Names the longest suit, after an abundance. */
  static Suit trumps(Decision view) {
    return Collections.max(view.getLegalTrumpsList(), comparing(suit -> length(view, suit)));
  }

  /** Wins the trick as cheaply as it can, unless an ally has it or nobody wants it. */
  static Card play(Decision view) {
    Suit trumps = view.getTrumps();
    List<Card> cards =
        view.getLegalCardsList().stream()
            .sorted(comparing((Card card) -> suit(card) == trumps).thenComparing(Strategy::rank))
            .toList();
    if (trumps == Suit.SUIT_UNSPECIFIED) {
      return cards.get(0); // a misère
    }
    List<Card> trick = view.getTrickList();
    if (trick.isEmpty()) {
      return Collections.max(cards, comparing(Strategy::rank));
    }
    Card best = trick.stream().reduce((held, next) -> beats(next, held, trumps) ? next : held).get();
    Seat seat = Seat.forNumber((view.getLeaderValue() - 1 + trick.indexOf(best)) % 4 + 1);
    List<Seat> declarers = view.getDeclarersList();
    if (declarers.contains(seat) == declarers.contains(view.getSeat())) {
      return cards.get(0);
    }
    return cards.stream().filter(card -> beats(card, best, trumps)).findFirst().orElse(cards.get(0));
  }

  private static boolean beats(Card card, Card best, Suit trumps) {
    return suit(card) == suit(best) ? rank(card) > rank(best) : suit(card) == trumps;
  }

  private static long length(Decision view, Suit suit) {
    return view.getHandList().stream().filter(card -> suit(card) == suit).count();
  }

  private static Suit suit(Card card) {
    return Suit.forNumber(card.getNumber() / 16);
  }

  private static int rank(Card card) {
    return card.getNumber() % 16;
  }
}
