"""What each bot in a log was there for. Nothing else in the arena tells a role from a name."""

from arena.records.record import GameRecord, Role


def guess_role(name: str) -> Role:
    """For logs and standings that give no roles: the arena has always named its own bots in these ways."""
    if name.startswith("(house "):
        return Role.SUBSTITUTE
    if name.endswith(" (house)"):
        return Role.HOUSE
    return Role.RANKED


def are_rated_alike(one: Role, other: Role) -> bool:
    """A companion has a row and a rank, as any entrant has."""
    return one is other or {one, other} == {Role.RANKED, Role.COMPANION}


class LogRoles:
    """The roles that a log has stated so far."""

    def __init__(self) -> None:
        self.stated: dict[str, Role] = {}

    def add(self, record: GameRecord) -> None:
        for name, role in zip(record.players, record.roles, strict=False):
            earlier = self.stated.setdefault(name, role)
            if not are_rated_alike(role, earlier):
                raise ValueError(f"'{name}' has the role '{role}' here, and '{earlier}' earlier")

    def of(self, name: str) -> Role:
        return self.stated.get(name) or guess_role(name)
