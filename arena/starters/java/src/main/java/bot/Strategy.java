package bot;

import static bot.View.rank;
import static bot.View.suit;
import static java.util.Comparator.comparing;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.util.Collections;
import java.util.List;
import soloarena.v1.Call;
import soloarena.v1.Card;
import soloarena.v1.Suit;

/**
 * The whole strategy. proto/soloarena/v1/arena.proto describes every field of {@code view.decision}, and
 * {@link View} adds the whole game so far, seconds, rules, note and metrics.
 */
final class Strategy {
  private record Ambition(Call call, double needed) {}

  private static final JsonObject PARAMS =
      JsonParser.parseString(System.getenv().getOrDefault("ARENA_PARAMS", "{}")).getAsJsonObject();
  private static final int KING = 13;
  private static final List<Ambition> AMBITIONS =
      List.of(
          new Ambition(Call.CALL_SOLO, param("solo_tricks", 6)),
          new Ambition(Call.CALL_ACCEPT, 3),
          new Ambition(Call.CALL_PROPOSE, 4));

  /** Counts aces, kings and long trumps, and calls what they are worth. */
  static Call call(View view) {
    long honours = view.decision.getHandList().stream().filter(card -> rank(card) >= KING).count();
    long tricks = honours + Math.max(0, length(view, suit(view.turnUp)) - 3);
    for (Ambition ambition : AMBITIONS) {
      if (tricks >= ambition.needed() && view.decision.getLegalCallsList().contains(ambition.call())) {
        view.note = "expects " + tricks + " tricks";
        view.metrics.put("tricks", tricks);
        return ambition.call();
      }
    }
    return Call.CALL_PASS;
  }

  /** Names the longest suit, after an abundance. */
  static Suit trumps(View view) {
    return Collections.max(view.decision.getLegalTrumpsList(), comparing(suit -> length(view, suit)));
  }

  /** Wins the trick as cheaply as it can, unless an ally has it or nobody wants it. */
  static Card play(View view) {
    Suit trumps = view.decision.getTrumps();
    List<Card> cards =
        view.decision.getLegalCardsList().stream()
            .sorted(comparing((Card card) -> suit(card) == trumps).thenComparing(View::rank))
            .toList();
    if (trumps == Suit.SUIT_UNSPECIFIED) {
      return cards.get(0); // a misère
    }
    View.Played best = view.winning();
    if (best == null) {
      return Collections.max(cards, comparing(View::rank));
    }
    if (view.allies().contains(best.seat())) {
      return cards.get(0);
    }
    return cards.stream().filter(card -> view.beats(card, best.card())).findFirst().orElse(cards.get(0));
  }

  /** The arena gives the [params] of bot.toml. The other value serves when you start the bot yourself. */
  private static double param(String key, double otherwise) {
    return PARAMS.has(key) ? PARAMS.get(key).getAsDouble() : otherwise;
  }

  private static long length(View view, Suit suit) {
    return view.decision.getHandList().stream().filter(card -> suit(card) == suit).count();
  }
}
