"""The pages: written out as a static site, or served live."""
