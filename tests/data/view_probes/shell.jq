def digest:
    [
        .turn_up,
        (.calls[] | .seat, .call),
        (.plays[] | .seat, .card),
        (.tricks[] | .leader, .cards[], .winner),
        (.voids | to_entries[] | .key as $seat | .value[] | $seat, .),
        .outstanding[],
        .allies[]
    ]
    | reduce (add | explode[]) as $letter (0; (. * 31 + $letter) % 1000003) | tostring;

# jq has only the clock on the wall.
def probe:
    (now + .seconds) as $until
    | {note: digest, metrics: {seconds, solo_stake: .rules.solo_stake, nan: nan}}
    | until(.metrics.seconds >= 0.05 or now >= $until; .);
