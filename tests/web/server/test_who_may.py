"""Every route of a competition's server, with every kind of token."""

import http.client
import json
import re
from urllib.parse import urlsplit

import pytest

from arena.competition.runner import CompetitionRunner
from arena.records.store import Store
from arena.records.store.moderators import all_moderators
from arena.records.store.teams import Teams
from arena.tournament.runner import Observer
from arena.web.server.app import CompetitionApp
from arena.web.server.start.downloads import WHEEL_NAME
from arena.workers.pools import Machines
from tests.commands import arena_here
from tests.competition.cup import PAST
from tests.web.serving import enrol, serving

pytestmark = pytest.mark.slow

CALLERS = ("nobody", "waiting", "team", "moderator", "revoked team", "revoked moderator")
MAY = "may"  # any answer but a 401, a 403 or a failure of the server's
ANYONE = dict.fromkeys(CALLERS, MAY)
NO_ONE = dict.fromkeys(CALLERS, 401)
ANY_TEAM = NO_ONE | {"waiting": MAY, "team": MAY}
A_TEAM_THAT_IS_IN = NO_ONE | {"waiting": 403, "team": MAY}
A_MODERATOR = NO_ONE | {"moderator": MAY}

WHO_MAY = {
    "GET /": ANYONE,
    "GET /index.html": ANYONE,
    "GET /bots/{id:int}.html": ANYONE,
    "GET /replay.html": ANYONE,
    "GET /rules.html": ANYONE,
    "GET /team.html": ANYONE,
    "GET /play.html": ANYONE,
    "GET /join.html": ANYONE,
    "GET /moderate.html": ANYONE,
    "GET /tables/{table}.html": ANYONE,
    "GET /{page:path}.html": ANYONE,
    "GET /boards/{number:int}.js": ANYONE,
    "GET /start.html": ANYONE,
    "GET /notices.html": ANYONE,
    f"GET /downloads/{WHEEL_NAME}": ANYONE,
    "GET /downloads/bot.py": ANYONE,
    "GET /downloads/{language}-starter.zip": ANYONE,
    "GET /manual/{page}.html": ANYONE,
    "GET /manual/{picture}": ANYONE,
    "GET /pages/{page}.html": ANYONE,
    "GET /pages/{picture}": ANYONE,
    "GET /api/health": ANYONE,
    "GET /api/competition": ANYONE,
    "GET /api/standings": ANYONE,
    "GET /api/standings/{table}": ANYONE,
    "GET /api/stats": ANYONE,
    "GET /api/boards/{number:int}": ANYONE,
    "GET /api/tables": ANYONE,
    "POST /api/tables": ANYONE,
    "GET /api/tables/{id}": ANYONE,
    "POST /api/tables/{id}": ANYONE,
    "DELETE /api/tables/{id}": ANYONE,
    "GET /api/tables/{id}/activity": ANYONE,
    "POST /api/teams": ANYONE,
    "GET /api/team": ANY_TEAM,
    "GET /api/team/history": ANY_TEAM,
    "GET /api/submissions/{id:int}": ANY_TEAM,
    "POST /api/submissions": A_TEAM_THAT_IS_IN,
    "POST /api/team/entry": A_TEAM_THAT_IS_IN,
    "GET /api/team/logs.zip": A_TEAM_THAT_IS_IN,
    "GET /api/team/games.jsonl.gz": A_TEAM_THAT_IS_IN,
    "GET /api/moderator": A_MODERATOR,
    "GET /api/moderator/status": A_MODERATOR,
    "POST /api/moderator/approve": A_MODERATOR,
    "POST /api/moderator/turn-away": A_MODERATOR,
    "POST /api/moderator/withdraw": A_MODERATOR,
    "POST /api/moderator/token": A_MODERATOR,
    "POST /api/moderator/rename": A_MODERATOR,
    "POST /api/moderator/announce": A_MODERATOR,
    "POST /api/moderator/take-down": A_MODERATOR,
}
CLOSED_WITH_THE_ENTRIES = {
    "POST /api/submissions",
    "POST /api/team/entry",
    *(f"POST /api/moderator/{action}" for action in ("approve", "turn-away", "withdraw", "token")),
}
CONTACT = "private@example.invalid"


def routes_of_the_app(folder):
    enrol(folder, "Aces")
    runner = CompetitionRunner(folder, "off", Machines(1, None), Observer(), runs_entries=False)
    app = CompetitionApp(folder, "off", False, runner, nursery=None)
    return {f"{method} {route.path}" for route in app.routes for method in route.methods - {"HEAD"}}


@pytest.fixture(scope="module")
def contest(tmp_path_factory):
    folder = tmp_path_factory.mktemp("who-may") / "cup"

    def organise(command, *arguments):
        return arena_here("competition", command, folder, *arguments).stdout.strip()

    tokens = enrol(folder, "team", "revoked team") | {"nobody": None}
    tokens |= {name: organise("moderator", name) for name in ("moderator", "revoked moderator")}
    organise("revoke", "revoked team")
    organise("moderator", "revoked moderator", "--revoke")
    organise("set", "--setting=sign_up=approval")
    with serving("serve", folder, "--workers", 1, "--trust-entrants") as server:
        joined = server.ask("api/teams", body={"name": "Latecomers", "contact": CONTACT})
        assert joined.status == 201
        yield folder, server, tokens | {"waiting": joined.json["token"]}


def try_route(server, route, token):
    """The request names no team and holds no bot, so it changes nothing."""
    method, path = route.split()
    headers = {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {token}"} if token else {})
    body = "[]" if path == "/api/tables" else "{}"  # since "{}" would open a table
    connection = http.client.HTTPConnection(urlsplit(server.url).netloc, timeout=120)
    try:
        connection.request(method, re.sub(r"{.*?}", "1", path), body if method == "POST" else None, headers)
        reply = connection.getresponse()
        return reply.status, reply.read()
    finally:
        connection.close()


def verdict(server, route, token):
    status, _ = try_route(server, route, token)
    return status if status in (401, 403, 405) or status >= 500 else MAY


def test_the_table_has_every_route(tmp_path):
    assert routes_of_the_app(tmp_path / "cup") == set(WHO_MAY)


def test_each_route_lets_in_only_those_who_may(contest):
    _, server, tokens = contest
    found = {route: {who: verdict(server, route, tokens[who]) for who in CALLERS} for route in WHO_MAY}
    assert found == WHO_MAY


def test_only_a_moderator_sees_a_contact_or_a_waiting_team_and_nobody_sees_a_hash(contest):
    folder, server, tokens = contest
    with Store.open(folder) as store:
        hashes = {each.token_hash for each in [*Teams(store).all(), *all_moderators(store)]} - {None}
    for who in ("nobody", "team", "moderator"):
        seen = b"".join(try_route(server, route, tokens[who])[1] for route in WHO_MAY)
        assert (CONTACT.encode() in seen) == (who == "moderator")
        assert (b"Latecomers" in seen) == (who == "moderator")
        assert not any(each.encode() in seen for each in hashes)


def test_a_sign_up_that_is_refused_has_the_status_for_its_reason(contest):
    folder, server, _ = contest
    for fields in ({"name": "Kings"}, {"name": 1, "contact": "a"}, {"name": "\ud83c", "contact": "a"}):
        assert server.ask("api/teams", body=fields).status == 400
    assert server.ask("api/teams", body={"name": "x" * 20_000, "contact": "a"}).status == 413
    for setting, status in (("waiting_list=1", 429), ("sign_up=closed", 403)):
        arena_here("competition", "set", folder, "--setting", setting)
        assert server.ask("api/teams", body={"name": "Kings", "contact": "a"}).status == status


def test_once_entries_have_closed_a_moderator_can_only_rename_and_announce(contest):
    folder, server, tokens = contest
    arena_here("competition", "set", folder, "--deadline", PAST)
    for route, rule in WHO_MAY.items():
        for who in ("team", "moderator"):
            if rule[who] == MAY:
                expected = 403 if route in CLOSED_WITH_THE_ENTRIES else MAY
                assert verdict(server, route, tokens[who]) == expected, (route, who)
    assert (
        server.ask("api/moderator/rename", tokens["moderator"], {"team": "team", "name": "Aces"}).status
        == 200
    )
    assert server.ask("api/moderator/announce", tokens["moderator"], {"text": "Well played."}).status == 200
    history = json.loads(arena_here("competition", "history", folder, "--json").stdout)
    by_moderator = [event["what"] for event in history if event["by"] == "moderator moderator"]
    assert by_moderator == ["renamed", "notice"]
