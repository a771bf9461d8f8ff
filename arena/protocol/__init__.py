"""The wire protocol: the generated messages, and their conversion to and from the rules' types."""

from typing import Final

VERSION: Final = 1
SERVICE: Final = "soloarena.v1.RefereeService"
METHOD: Final = "Play"
ADDRESS_VARIABLE: Final = "ARENA_ADDRESS"
TOKEN_VARIABLE: Final = "ARENA_TOKEN"
MEMORY_VARIABLE: Final = "ARENA_MEMORY_MIB"
PARAMS_VARIABLE: Final = "ARENA_PARAMS"
MAX_NOTE_LENGTH: Final = 200
MAX_REPLY_BYTES: Final = 4 << 20
