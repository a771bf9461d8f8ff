pub fn digest(view: &View) -> String {
    let mut words = vec![view.turn_up().as_str_name()];
    words.extend(view.calls.iter().flat_map(|(seat, call)| [seat.as_str_name(), call.as_str_name()]));
    words.extend(view.plays.iter().flat_map(|(seat, card)| [seat.as_str_name(), card.as_str_name()]));
    for trick in view.tricks() {
        words.push(trick.leader.as_str_name());
        words.extend(trick.cards.iter().map(Card::as_str_name));
        words.push(trick.winner.as_str_name());
    }
    for n in 0..16 {
        let (seat, of) = (crate::pb::Seat::try_from(n / 4 + 1).unwrap(), Suit::try_from(n % 4 + 1).unwrap());
        if view.is_void(seat, of) {
            words.extend([seat.as_str_name(), of.as_str_name()]);
        }
    }
    words.extend(view.outstanding().iter().map(Card::as_str_name));
    words.extend(view.allies().iter().map(|seat| seat.as_str_name()));
    words.concat().bytes().fold(0, |sum, letter| (sum * 31 + letter as u64) % 1000003).to_string()
}

pub fn probe(view: &View) {
    unsafe extern "C" {
        fn clock() -> std::ffi::c_long;
    }
    let cpu = || unsafe { clock() } as f64 / 1e6;
    let until = cpu() + view.seconds;
    view.set_note(digest(view));
    view.set_metric("seconds", view.seconds);
    view.set_metric("solo_stake", view.rules.solo_stake as f64);
    view.set_metric("nan", f64::NAN);
    while view.seconds < 0.05 && cpu() < until {}
}
