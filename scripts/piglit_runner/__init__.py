"""The parts of scripts/piglit.py."""


class Unusable(Exception):
    """The run cannot start. The text says where and why."""
