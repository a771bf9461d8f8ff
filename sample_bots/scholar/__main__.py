from arena.sdk import run
from sample_bots.scholar import Scholar

run(Scholar())
