"""Runs the arena, or a script, in a Python that has been stripped of what Windows lacks."""

import importlib
import os
import runpy
import signal
import socket
import sys
import warnings

# These have Windows versions of their own, so they are loaded first.
for library in (
    "trio",
    "psutil",
    "subprocess",
    "multiprocessing.connection",
    "numba",
    "typer",
    "rich.console",
):
    importlib.import_module(library)
for module in ("fcntl", "resource", "pwd", "grp", "termios", "tty"):
    sys.modules[module] = None
LACKING = {
    os: "fork getuid geteuid getgid killpg nice setpriority chown pread pwrite getloadavg sched_getaffinity "
    "O_NONBLOCK environb",
    signal: "SIGKILL SIGHUP SIGPIPE SIGCHLD SIGPROF setitimer",
    socket: "AF_UNIX MSG_DONTWAIT",
    sys.modules["trio.lowlevel"]: "FdStream",
}
for module, names in LACKING.items():
    for name in names.split():
        delattr(module, name)
# Windows would not take a text file for UTF-8.
warnings.filterwarnings("error", category=EncodingWarning, module="arena")

if sys.argv[1].endswith(".py"):
    runpy.run_path(sys.argv[1])
else:
    runpy.run_module("arena", run_name="__main__")
