"""The pages: written out as a static site, or served live."""

from pathlib import Path

STATIC = Path(__file__).with_name("static")
