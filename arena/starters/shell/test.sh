#!/bin/sh
# A unit test to copy. Its fixture comes from: arena ask . position.json --json > fixture.json
cd "$(dirname "$0")" || exit

# It wins a trick as cheaply as it can.
jq --exit-status -L . 'include "strategy"; .decision | play | .card == "CARD_DQ"' fixture.json
