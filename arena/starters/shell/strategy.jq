# The whole strategy. The input of call, trumps and play is a Decision, and
# proto/soloarena/v1/arena.proto describes its fields. Enums are names such as "CARD_SQ" and "SUIT_SPADES".
# The bridge adds the whole game so far: .calls, .plays, .tricks, .voids, .outstanding and .allies.
# bot.sh adds the house .rules, and the .seconds of CPU time that this decision may use.
# Any answer may have a note and metrics, as those of call do.

# The arena gives the [params] of bot.toml. The value here serves when you start the bot yourself.
def params: {solo_tricks: 6} + (env.ARENA_PARAMS // "{}" | fromjson);

# The suit's letter, of a card or of a suit.
def suit: .[5:6];
def rank: .[6:] | {T: 10, J: 11, Q: 12, K: 13, A: 14}[.] // tonumber;
def held($letter): [.hand[] | select(suit == $letter)] | length;
def includes($item): any(.[]; . == $item);

def beats($best; $trumps):
    if suit == ($best | suit) then rank > ($best | rank) else suit == $trumps end;

# The seat and the card that hold the trick so far.
def winning($trumps):
    .plays[-(.trick | length):]
    | reduce .[] as $play (first; .card as $best | if $play.card | beats($best; $trumps) then $play else . end);

# Counts aces, kings and long trumps, and calls what they are worth.
def call:
    ([.hand[] | select(rank >= 13)] | length) as $honours
    | ($honours + ([0, held(.turn_up | suit) - 3] | max)) as $tricks
    | [
        (["CALL_SOLO", params.solo_tricks], ["CALL_ACCEPT", 3], ["CALL_PROPOSE", 4]) as [$call, $needed]
        | select($tricks >= $needed and (.legal_calls | includes($call)))
        | {call: $call, note: "expects \($tricks) tricks", metrics: {tricks: $tricks}}
    ][0] // {call: "CALL_PASS"};

# Names the longest suit, after an abundance.
def trumps:
    . as $view | {trumps: .legal_trumps | min_by(suit as $letter | $view | -held($letter))};

# Wins the trick as cheaply as it can, unless an ally has it or nobody wants it.
def play:
    (.trumps | suit) as $trumps
    | (.legal_cards | sort_by(suit == $trumps, rank)) as $cards
    | if .trumps == "SUIT_UNSPECIFIED" then $cards[0]  # a misère
      elif .trick == [] then $cards | min_by(-rank)
      else
        winning($trumps) as {seat: $winner, card: $best}
        | (.allies | includes($winner)) as $is_ally
        | ($cards | map(select(beats($best; $trumps) and ($is_ally | not))) | first) // $cards[0]
      end
    | {card: .};
