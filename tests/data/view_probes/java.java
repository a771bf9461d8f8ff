final class Probe {
  static void probe(View view) {
    var clock = java.lang.management.ManagementFactory.getThreadMXBean();
    double until = clock.getCurrentThreadCpuTime() + view.seconds * 1e9;
    view.note = digest(view);
    view.metrics.put("seconds", view.seconds);
    view.metrics.put("solo_stake", view.rules.getSoloStake());
    view.metrics.put("nan", Double.NaN);
    while (view.seconds < 0.05 && clock.getCurrentThreadCpuTime() < until) {}
  }

  static String digest(View view) {
    var text = new StringBuilder().append(view.turnUp);
    view.calls.forEach(spoken -> text.append(spoken.seat()).append(spoken.call()));
    view.plays.forEach(played -> text.append(played.seat()).append(played.card()));
    for (var trick : view.tricks()) {
      text.append(trick.leader());
      trick.cards().forEach(text::append);
      text.append(trick.winner());
    }
    for (int n = 0; n < 16; n++) {
      var seat = soloarena.v1.Seat.forNumber(n / 4 + 1);
      var of = Suit.forNumber(n % 4 + 1);
      if (view.isVoid(seat, of)) text.append(seat).append(of);
    }
    view.outstanding().forEach(text::append);
    view.allies().forEach(text::append);
    return "" + text.chars().reduce(0, (sum, letter) -> (sum * 31 + letter) % 1000003);
  }
}
