package bot;

import static org.junit.Assert.assertEquals;

import org.junit.Test;
import soloarena.v1.Card;
import soloarena.v1.Decision;
import soloarena.v1.Event;
import soloarena.v1.Seat;
import soloarena.v1.Suit;

/** A unit test to copy. {@code arena ask . position.json --json} prints all the fields of such a decision. */
public class StrategyTest {
  @Test
  public void itWinsATrickAsCheaplyAsItCan() {
    var decision =
        Decision.newBuilder()
            .setSeat(Seat.SEAT_SOUTH)
            .addDeclarers(Seat.SEAT_SOUTH)
            .setTrumps(Suit.SUIT_HEARTS)
            .addLegalCards(Card.CARD_DQ)
            .addLegalCards(Card.CARD_DA)
            .addEvents(Event.newBuilder().setSeat(Seat.SEAT_NORTH).setCard(Card.CARD_DT))
            .addEvents(Event.newBuilder().setSeat(Seat.SEAT_EAST).setCard(Card.CARD_D8));
    assertEquals(Card.CARD_DQ, Strategy.play(new View().hear(decision.build())));
  }
}
