"""What can be done to a competition as a whole, even while it is served. `teams/changes.py` has the rest.

Each function is one transaction, applies every rule, and records what was done and by whom.
"""

import time
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from arena.bots.packaging.package import Package
from arena.competition.deadlines import ambiguity_in, parse_deadline, time_words
from arena.competition.outcome import Outcome
from arena.competition.play.companions import (
    company_for_final,
    enter_companions,
    private_companions_in_words,
    require_companions_start,
)
from arena.competition.play.phases import closing_time, current_final, has_closed
from arena.competition.play.regulations import Regulations
from arena.competition.play.voiding import ABANDONED, confirm_void, follow_deadlines, mark_void, void_final
from arena.competition.trust import require_safe_builds, require_safe_server
from arena.errors import ArenaError
from arena.records.store import Store
from arena.records.wording import counted
from arena.referee.conditions import PlayConditions
from arena.tournament.plan import RunOptions
from arena.tournament.settings import Settings
from arena.tournament.stages import all_series

_APPEAL = "the organiser had it played again"


@dataclass(frozen=True)
class Amendment:
    """Changes to the terms, as they were typed. Whatever is left out stays as it is."""

    options: RunOptions = field(default_factory=RunOptions)  # the name, rules, limits and build network
    deadline: str | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)
    companions: Sequence[Package] | None = None  # private ones. With none in it, the house bots keep company

    def check(self) -> None:
        """Refuses what any competition would refuse, so that none need be made to find out."""
        conditions, regulations = self.options.conditions(), self.applied_to(Regulations())
        if self.options.build_network:
            require_safe_builds(regulations, conditions)

    def applied_to(self, regulations: Regulations) -> Regulations:
        regulations = regulations.changed(self.settings)
        if self.deadline is None:
            return regulations
        return regulations.model_copy(update={"deadline": parse_deadline(self.deadline)})

    def conditions_after(self, before: PlayConditions) -> PlayConditions:
        in_force = RunOptions(rules=before.rules._asdict(), build_network=before.build_network)
        after = in_force.overridden_by(self.options).conditions()
        return replace(after, limits=before.limits.changed(self.options.limits))


def amend(store: Store, amendment: Amendment, by: str) -> Outcome:
    outcome = Outcome()
    if amendment.companions:  # this may take minutes, so it comes before the transaction
        conditions = amendment.conditions_after(Settings.of(store).conditions)
        require_companions_start(store, amendment.companions, conditions)
    with store.operation(by):
        terms, terms_of_play, closed_at = _terms(store), _terms_of_play(store), closing_time(store)
        conditions = amendment.conditions_after(Settings.of(store).conditions)
        if conditions.rules != store.rules and store.rounds():
            raise ArenaError(
                "the house rules cannot change once a round has begun, since ratings span rounds."
            )
        regulations = amendment.applied_to(Regulations.of(store))
        require_safe_builds(regulations, conditions)
        require_safe_server(store, regulations)
        if amendment.companions is not None:
            regulations = _with_companions(store, regulations, amendment.companions)
        settings = Settings(conditions=conditions, competition=regulations.model_dump())
        store.amend(amendment.options.name or store.name, conditions.rules, settings.as_json())
        changes = []
        for key, value in _terms(store).items():
            if value != terms[key]:
                store.note(
                    "deadline" if key == "deadline" else "setting", f"{key}: from {terms[key]} to {value}"
                )
                changes.append(f"Changed {key} from {terms[key]} to {value}.")
        if amendment != Amendment():
            outcome.done = "\n".join(changes) or "Nothing was changed: those terms were in force already."
        if _terms_of_play(store) == terms_of_play:
            outcome.warn(follow_deadlines(store, closed_at))
        else:
            outcome.warn(_follow_terms_of_play(store, closed_at))
        if amendment.deadline:
            outcome.warn(ambiguity_in(amendment.deadline))
            outcome.warn(_if_deadline_has_passed(store))
    return outcome


def abandon_round(store: Store, by: str) -> Outcome:
    """Ends the round in play. Its finished boards stay, and its secret is revealed."""
    with store.operation(by):
        rounds = store.rounds()
        if not rounds or rounds[-1].is_revealed:
            raise ArenaError("no round is in play, so nothing was abandoned.")
        round_ = rounds[-1]
        kept = f"It keeps {store.boards_played(round_):,} of its {counted(len(round_.boards), 'board')}."
        if not void_final(store, ABANDONED):
            store.abandon(round_)
            return Outcome(f"{store.round_name(round_.id).capitalize()} is abandoned. {kept}")
        pause = Regulations.of(store).pause_minutes
        when = f"in {pause:g} minutes" if has_closed(store) else "after the last deadline"
        warning = f"It was a stage of the final, which is now void. Another final begins {when}."
        return Outcome(f"Stage {round_.stage} is abandoned. {kept}", [warning])


def replay_final(store: Store, by: str) -> Outcome:
    """Voids the last final, so that the server plays another at once."""
    with store.operation(by):
        rounds = store.rounds()
        if not has_closed(store) or not rounds:
            raise ArenaError("there is no final to play again: it comes after the last deadline.")
        if rounds[-1].voided == ABANDONED:  # the new reason ends the pause
            mark_void(store, all_series(rounds)[-1].stages, f"{ABANDONED}, and {_APPEAL}")
        elif rounds[-1].was_closing_round:
            mark_void(store, rounds[-1:], _APPEAL)
        elif not void_final(store, _APPEAL):
            raise ArenaError("the final has not been played yet. The server will play it.")
    return Outcome("The last final is void. It stays on record, and the server will play another.")


def _with_companions(store: Store, regulations: Regulations, companions: Sequence[Package]) -> Regulations:
    if companions and regulations.final_kind != "gauntlet":
        raise ArenaError("only a final that is a gauntlet has companions. Add: --setting final_kind=gauntlet")
    return regulations.model_copy(update={"private_companions": enter_companions(store, companions)})


def _follow_terms_of_play(store: Store, closed_at: float | None) -> str | None:
    """They may change only where no final stands, or where the same amendment reopens entries."""
    if current_final(store) and not follow_deadlines(store, closed_at):
        raise ArenaError(
            "the limits and the final's budget cannot change once the final has begun, nor can its kind or "
            "companions, so nothing was changed. "
            "Void the final first: abandon it if it is in play, or else set a later --deadline."
        )
    if confirm_void(store, "its limits or settings have changed"):
        return (
            "Entries were reopened and the terms of play have changed, so the final is void for good. "
            "Another is played after the last deadline."
        )
    return None


def _if_deadline_has_passed(store: Store) -> str | None:
    deadline = Regulations.of(store).deadline
    if deadline is None or deadline >= time.time() or current_final(store):
        return None
    more = "and the final is due at once" if has_closed(store) else "except for teams with an extension"
    return (
        f"That deadline has passed, so entries are now closed, {more}. If that is a mistake, set a later one."
    )


def _terms_of_play(store: Store) -> tuple[object, ...]:
    """What a final is played under."""
    conditions, regulations = Settings.of(store).conditions, Regulations.of(store)
    return (
        conditions.limits,
        conditions.build_network,
        regulations.final_each,
        regulations.places,
        company_for_final(store),
        regulations.hide_sample_bots,
    )


def _terms(store: Store) -> dict[str, object]:
    conditions, regulations = Settings.of(store).conditions, Regulations.of(store)
    return {
        "name": store.name,
        "deadline": time_words(regulations.deadline) if regulations.deadline else "none",
        "build_network": conditions.build_network,
        "private_companions": private_companions_in_words(store),
        **store.rules._asdict(),
        **asdict(conditions.limits),
        **regulations.in_force(),
    }
