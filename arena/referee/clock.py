"""A process's clock. It is told what has passed and what was used, and says when time is up."""

from arena.bots.limits import Limits

# Runtimes wake now and then even when a bot is stuck, so a trickle of CPU is not work.
_WORKING_SHARE = 0.05
# Even a prompt thread stands in the queue for a moment each time that it wakes.
_WAKING_SECONDS = 0.005
# The share of `decision_seconds` that a bot is offered. The rest pays for its messages, its runtime and a
# search that stops late. The bank could not: a little too much, in each of 2,048 decisions, would empty it.
_USUAL_OFFER = 0.75
_OFFER_WHEN_LOW = 0.5


class Clock:
    """Keeps the time limits of one bot process."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._is_starting = True
        self._allowed_cpu = limits.startup_seconds
        self._allowed_wait = limits.startup_seconds
        self._cpu = 0.0
        self._waited = 0.0
        self._idle = 0.0
        self._cpu_when_last_working = 0.0
        self._cpu_at_hello = 0.0
        self._slept = 0.0
        self._cpu_on_offer = 0.0

    @property
    def balance(self) -> float:
        return self._allowed_cpu - self._cpu

    def offer(self) -> float:
        """The CPU time for each decision of the next request. It is less while half the bank is gone."""
        is_low = self.balance < self._limits.bank_seconds / 2
        return self._limits.decision_seconds * (_OFFER_WHEN_LOW if is_low else _USUAL_OFFER)

    def open_bank(self, cpu_seconds: float) -> None:
        """The bot has said hello, having used this much CPU."""
        self._is_starting = False
        self._cpu = self._cpu_at_hello = cpu_seconds
        self._allowed_cpu = cpu_seconds + self._limits.bank_seconds

    def begin_request(self, decisions: int) -> None:
        self._allowed_cpu += decisions * self._limits.decision_seconds
        self._allowed_wait = self._limits.longest_request(decisions)
        self._cpu_on_offer -= _WAKING_SECONDS
        self._waited = self._idle = 0.0

    def charge(self, cpu_seconds: float) -> str | None:
        """Takes the CPU time used in all so far. Returns why time is up, if it is."""
        self._cpu = cpu_seconds
        if self.balance >= 0:
            return None
        if self._is_starting:
            return f"it used {self._limits.startup_seconds:g} s of CPU time without saying hello"
        return (
            f"it used up its CPU time ({self._limits.bank_seconds:g} s, "
            f"plus {self._limits.decision_seconds:g} s a decision)"
        )

    def wait(self, seconds: float, is_busy: bool, core_share: float) -> str | None:
        """Counts time in which the bot owed a message. Returns why time is up, if it is.

        A bot that wants a core is charged only the share of the time in which it could have had one.
        """
        self._waited += seconds * core_share if is_busy else seconds
        if self._cpu - self._cpu_when_last_working > _WORKING_SHARE * self._limits.idle_seconds:
            self._cpu_when_last_working, self._idle = self._cpu, 0.0
        elif not is_busy:
            self._idle += seconds
        if self._waited > self._allowed_wait:
            owed = "say hello" if self._is_starting else "answer"
            return f"it did not {owed} within {self._allowed_wait:.3g} s"
        if self._idle > self._limits.idle_seconds and not self._is_starting:
            return f"it hung: {self._limits.idle_seconds:g} s with neither an answer nor CPU use"
        return None

    def charge_waiting(self, slept: float, cpu_on_offer: float) -> str | None:
        """Counts time in which the bot owed an answer. Returns why time is up, if it is.

        It waited while it slept. While it seemed to want a core, it waited for as much of the CPU time on
        offer as it did not use, so standing back in the queue is no escape.
        """
        factor, limits = self._limits.wait_factor, self._limits
        if factor is None or self._is_starting:
            return None
        self._slept += slept
        self._cpu_on_offer += cpu_on_offer
        unused = max(0.0, self._cpu_on_offer - (self._cpu - self._cpu_at_hello))
        if self._slept + unused <= factor * (self._allowed_cpu - self._cpu_at_hello):
            return None
        return (
            f"it used up its waiting time ({factor * limits.bank_seconds:g} s, plus "
            f"{factor * limits.decision_seconds:g} s a decision, as wait_factor sets) with neither an answer "
            "nor CPU use"
        )
