"""The bot's build step. Importing the package has compiled it already."""

import compileall
from py_compile import PycInvalidationMode

from sample_bots.champion.cache import keep_with_the_bot

if __name__ == "__main__":
    keep_with_the_bot()
    compileall.compile_dir("sample_bots", quiet=1, invalidation_mode=PycInvalidationMode.UNCHECKED_HASH)
