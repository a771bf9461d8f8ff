"""The wire protocol: the generated messages, and their conversion to and from the rules' types."""

from typing import Final

VERSION: Final = 1
SERVICE: Final = "soloarena.v1.RefereeService"
METHOD: Final = "Play"
ADDRESS_VARIABLE: Final = "ARENA_ADDRESS"
TOKEN_VARIABLE: Final = "ARENA_TOKEN"
MEMORY_VARIABLE: Final = "ARENA_MEMORY_MIB"
MAX_NOTE_LENGTH: Final = 200
MAX_REPLY_BYTES: Final = 4 << 20

# Only the arena's clocks may end a bot. Left to itself, gRPC drops a peer that is slow to answer a ping, or
# that pings too often, at either end of the stream.
_FOR_EVER_MS: Final = 2**31 - 1
PATIENT_OPTIONS: Final = (
    ("grpc.http2.ping_timeout_ms", _FOR_EVER_MS),
    ("grpc.http2.settings_timeout", _FOR_EVER_MS),
    ("grpc.keepalive_time_ms", _FOR_EVER_MS),
    ("grpc.keepalive_timeout_ms", _FOR_EVER_MS),
    ("grpc.server_handshake_timeout_ms", _FOR_EVER_MS),
    ("grpc.http2.max_ping_strikes", 0),
)
