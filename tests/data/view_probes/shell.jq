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
