#!/bin/sh
# Talks to the referee in lines of JSON. The strategy is in strategy.jq.
# The arena's bridge carries the lines over gRPC, and adds ARENA_TOKEN to the hello.
# To attach by hand: arena bridge -- sh bot.sh

if [ -z "$ARENA_ADDRESS" ]; then
    echo 'ARENA_ADDRESS is not set. The arena starts this bot: try `arena check .`' >&2
    exit 1
fi

# One jq serves for the whole run. Without --unbuffered, its answers would wait in a buffer.
exec jq --null-input --compact-output --unbuffered -L "$(dirname "$0")" '
    include "strategy";

    def answer: {game_id} + (
        if .kind == "DECISION_KIND_CALL" then call
        elif .kind == "DECISION_KIND_TRUMPS" then trumps
        else play end
    );

    {hello: {protocol_version: 1}},
    (first(inputs | .welcome.rules | values) as $rules
        | inputs | .batch | select(.decisions | length > 0)
        | {seconds, rules: $rules} as $terms
        | {answers: {batch_id, answers: (.decisions | map(. + $terms | answer))}})
'
