"""Plays games between players that may be slow, wrong or dead."""

import os

# gRPC reads these as it loads. Its fork handlers are for children that go on using gRPC; ours exec.
os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")
os.environ.setdefault("GRPC_VERBOSITY", "NONE")
