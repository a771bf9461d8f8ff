std::string Digest(const View& view) {
  std::string text = pb::Card_Name(view.turn_up);
  for (auto [seat, call] : view.calls) text += pb::Seat_Name(seat) + pb::Call_Name(call);
  for (auto [seat, card] : view.plays) text += pb::Seat_Name(seat) + pb::Card_Name(card);
  for (auto [leader, cards, winner] : view.Tricks()) {
    text += pb::Seat_Name(leader);
    for (pb::Card card : cards) text += pb::Card_Name(card);
    text += pb::Seat_Name(winner);
  }
  for (int n = 0; n < 16; ++n) {
    if (view.IsVoid(n / 4 + 1, n % 4 + 1)) text += pb::Seat_Name(n / 4 + 1) + pb::Suit_Name(n % 4 + 1);
  }
  for (pb::Card card : view.Outstanding()) text += pb::Card_Name(card);
  for (pb::Seat seat : view.Allies()) text += pb::Seat_Name(seat);
  int sum = 0;
  for (char letter : text) sum = (sum * 31 + letter) % 1000003;
  return std::to_string(sum);
}

#include <cmath>
#include <ctime>

void Probe(const View& view) {
  const double until = std::clock() + view.seconds * CLOCKS_PER_SEC;
  view.note = Digest(view);
  view.metrics = {{"seconds", view.seconds}, {"solo_stake", view.rules.solo_stake()}, {"nan", NAN}};
  while (view.seconds < 0.05 && std::clock() < until) {}
}
