package bot;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import soloarena.v1.AllPass;
import soloarena.v1.Call;
import soloarena.v1.Card;
import soloarena.v1.Dealing;
import soloarena.v1.Decision;
import soloarena.v1.Event;
import soloarena.v1.HouseRules;
import soloarena.v1.Seat;
import soloarena.v1.Suit;

/** A decision says only what is new. This keeps one game's past, so that the strategy sees it all. */
final class View {
  record Spoken(Seat seat, Call call) {}

  record Played(Seat seat, Card card) {}

  record Trick(Seat leader, List<Card> cards, Seat winner) {}

  /** The arena's defaults, which serve in a unit test. */
  private static final HouseRules USUAL_RULES =
      HouseRules.newBuilder()
          .setUnit(6)
          .setSoloStake(6)
          .setAllPass(AllPass.ALL_PASS_REDEAL)
          .setDealing(Dealing.DEALING_THREES)
          .build();

  /** The present position. */
  Decision decision;

  Card turnUp;
  final List<Spoken> calls = new ArrayList<>();
  final List<Played> plays = new ArrayList<>();

  /** The CPU time that this decision may use. */
  double seconds = 0.1;

  HouseRules rules = USUAL_RULES;

  // A strategy may set these, and they are stored with the decision.
  String note = "";
  final Map<String, Number> metrics = new HashMap<>();

  /** Takes in the game's next decision, and returns this view. */
  View hear(Decision next) {
    decision = next;
    note = "";
    metrics.clear();
    for (Event event : next.getEventsList()) {
      switch (event.getActionCase()) {
        case DEALT -> {
          turnUp = event.getDealt().getTurnUp();
          calls.clear();
          plays.clear();
        }
        case CALL -> calls.add(new Spoken(event.getSeat(), event.getCall()));
        case CARD -> plays.add(new Played(event.getSeat(), event.getCard()));
        default -> {}
      }
    }
    return this;
  }

  /** The complete tricks. */
  List<Trick> tricks() {
    return IntStream.range(0, plays.size() / 4)
        .mapToObj(number -> plays.subList(4 * number, 4 * number + 4))
        .map(four -> new Trick(four.get(0).seat(), four.stream().map(Played::card).toList(), best(four).seat()))
        .toList();
  }

  /** The play that holds the trick in progress, or null. */
  Played winning() {
    return best(plays.subList(plays.size() / 4 * 4, plays.size()));
  }

  /** Whether a seat has failed to follow a suit, and so has none of it. */
  boolean isVoid(Seat seat, Suit of) {
    return IntStream.range(0, plays.size())
        .filter(index -> suit(plays.get(index / 4 * 4).card()) == of)
        .mapToObj(plays::get)
        .anyMatch(play -> play.seat() == seat && suit(play.card()) != of);
  }

  /** The cards that the other three still hold between them. */
  List<Card> outstanding() {
    List<Card> cards = new ArrayList<>(List.of(Card.values()));
    cards.removeAll(List.of(Card.CARD_UNSPECIFIED, Card.UNRECOGNIZED));
    cards.removeAll(decision.getHandList());
    plays.forEach(play -> cards.remove(play.card()));
    return cards;
  }

  /** The other seats on this one's side. */
  List<Seat> allies() {
    List<Seat> declarers = decision.getDeclarersList();
    Seat own = decision.getSeat();
    return Stream.of(Seat.SEAT_NORTH, Seat.SEAT_EAST, Seat.SEAT_SOUTH, Seat.SEAT_WEST)
        .filter(seat -> !declarers.isEmpty() && seat != own)
        .filter(seat -> declarers.contains(seat) == declarers.contains(own))
        .toList();
  }

  boolean beats(Card card, Card best) {
    return suit(card) == suit(best) ? rank(card) > rank(best) : suit(card) == decision.getTrumps();
  }

  static Suit suit(Card card) {
    return Suit.forNumber(card.getNumber() / 16);
  }

  static int rank(Card card) {
    return card.getNumber() % 16;
  }

  private Played best(List<Played> trick) {
    return trick.stream().reduce((held, next) -> beats(next.card(), held.card()) ? next : held).orElse(null);
  }
}
