from arena.sdk import run
from sample_bots.champion import Champion

run(Champion())
