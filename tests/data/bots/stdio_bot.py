"""A bot that speaks JSON lines with no help from the SDK. Its argument, if it has one, is its mistake."""

import json
import sys

mistake = sys.argv[1] if sys.argv[1:] else None
CHOICES = {
    "CALL": ("call", "legal_calls"),
    "TRUMPS": ("trumps", "legal_trumps"),
    "CARD": ("card", "legal_cards"),
}


def answer(decision):
    field, legal = CHOICES[decision["kind"].removeprefix("DECISION_KIND_")]
    choice = "CALL_PAS" if mistake == "misspell" and decision["game_id"] == 0 else decision[legal][0]
    return {"game_id": decision["game_id"], field: choice}


with open(1, "w") as out:  # buffered, as in most languages
    if mistake == "greet":
        print("Loading...", file=out)
    print(json.dumps({"hello": {"protocol_version": 1}}), file=out, flush=True)
    for line in sys.stdin:
        batch = json.loads(line).get("batch")
        if batch and batch["decisions"]:
            if mistake == "exit":
                sys.exit(7)
            if mistake == "chatter":
                print("Thinking...", file=out)
            reply = {
                "answers": {"batch_id": batch["batch_id"], "answers": [*map(answer, batch["decisions"])]}
            }
            if mistake == "give-up":
                reply = {"problem": "the model is corrupt"}
            print(json.dumps(reply), file=out, flush=mistake != "buffer")
