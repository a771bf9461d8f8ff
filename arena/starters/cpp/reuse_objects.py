"""Compiles one file, unless the very same code has been compiled in the same way before.

In the arena, a build's HOME starts with the starter's own object files. So only what you change is compiled.

Usage: python reuse_objects.py COMPILER [FLAGS...] -c -o OBJECT SOURCE
"""

import hashlib
import shutil
import subprocess
import sys
from pathlib import Path


def output_of(*command: str) -> bytes:
    done = subprocess.run(command, stdout=subprocess.PIPE)
    if done.returncode:
        sys.exit(done.returncode)
    return done.stdout


command = sys.argv[1:]
compiler, *flags, _, _, product, source = command
version = output_of(compiler, "--version")
code = output_of(compiler, *flags, "-E", source)  # with all its headers
name = hashlib.sha256(repr(command).encode() + version + code).hexdigest()
kept = Path.home() / "objects" / name
if not kept.exists():
    print(f"Compiling {source}", flush=True)
    output_of(*command)
    kept.parent.mkdir(exist_ok=True)
    shutil.copy(product, kept)
shutil.copy(kept, product)
