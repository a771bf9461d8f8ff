"""A card room as a competition has it, but with bots that no check has passed: TABLES [BOT...] --port PORT"""

import sys
from functools import partial

import trio
from starlette.responses import HTMLResponse
from starlette.routing import Route

from arena.bots.packaging.locate import locate_all
from arena.tournament.plan import RunOptions
from arena.web.card_table.room import CardRoom, Offer
from arena.web.http import listen, serve_routes
from arena.web.site.pages import render


def find(path):
    return locate_all([path])[0]


async def serve(tables, paths, port):
    bots = {f"team {number}": partial(find, path) for number, path in enumerate(paths)}
    conditions = RunOptions().conditions().settled(print)
    lobby = HTMLResponse(render("play.html", "Cup", None, is_alone=True, rules=conditions.rules))
    listener, address = listen("127.0.0.1", port)
    print(address, file=sys.stderr)
    async with trio.open_nursery() as nursery:
        room = CardRoom(lambda: Offer(bots, conditions, tables), nursery)
        await serve_routes([Route("/", lambda request: lobby), *room.routes], listener)


if __name__ == "__main__":
    tables, *paths, _, port = sys.argv[1:]
    try:
        trio.run(serve, int(tables), paths, int(port))
    except* KeyboardInterrupt:
        pass
