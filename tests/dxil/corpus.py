"""Piglit's tessellation programs that have a control shader."""

import re
from pathlib import Path


def programs():
    """Gives each one's path and text."""
    root, = Path("/usr/lib").glob("*/piglit")
    paths = sorted(root.glob("*/spec/arb_tessellation_shader/**/*.shader_test"))
    texts = ((path, path.read_text(errors="replace")) for path in paths)
    return [(path, text) for path, text in texts
            if re.search(r"^\[tessellation control shader\]", text, re.M)]
