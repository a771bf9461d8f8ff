"""What each bot in a log was there for. Nothing else in the arena tells a role from a name."""

from arena.records.record import EntrantRole, GameRecord


def guess_role(name: str) -> EntrantRole:
    """For logs and standings that give no roles: the arena has always named its own bots in these ways."""
    if name.startswith("(house "):
        return EntrantRole.SUBSTITUTE
    if name.endswith(" (house)"):
        return EntrantRole.HOUSE
    return EntrantRole.RANKED


def are_rated_alike(one: EntrantRole, other: EntrantRole) -> bool:
    """A companion has a row and a rank, as any entrant has."""
    return one is other or {one, other} == {EntrantRole.RANKED, EntrantRole.COMPANION}


class LogRoles:
    """The roles that a log has stated so far."""

    def __init__(self) -> None:
        self.stated: dict[str, EntrantRole] = {}

    def add(self, record: GameRecord) -> None:
        for name, role in zip(record.players, record.roles, strict=False):
            earlier = self.stated.setdefault(name, role)
            if not are_rated_alike(role, earlier):
                raise ValueError(f"'{name}' has the role '{role}' here, and '{earlier}' earlier")

    def of(self, name: str) -> EntrantRole:
        return self.stated.get(name) or guess_role(name)
