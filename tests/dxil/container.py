"""Reads a container's parts, as a D3D12 runtime would. It shares nothing with the writer."""

import struct
from collections import namedtuple

Row = namedtuple("Row", "name index code type row columns")


def parts_of(container):
    count, = struct.unpack_from("<I", container, 28)
    parts = {}
    for offset in struct.unpack_from(f"<{count}I", container, 32):
        tag, size = struct.unpack_from("<4sI", container, offset)
        parts[tag.decode()] = container[offset + 8:offset + 8 + size]
    return parts


def bitcode_of(container):
    return parts_of(container)["DXIL"][24:]


def rows_of(container, tag):
    part = parts_of(container).get(tag, bytes(8))
    count, first = struct.unpack_from("<II", part)
    return [Row(part[name:part.index(0, name)].decode(), *rest)
            for name, *rest in (struct.unpack_from("<4x5IB", part, first + 32 * i)
                                for i in range(count))]


def words_of(container, tag):
    """Where each (name, semantic index, lane) is: four times its row, plus its column."""
    return {(row.name, row.index, lane): 4 * row.row + column
            for row in rows_of(container, tag)
            for lane, column in enumerate(c for c in range(4) if row.columns >> c & 1)}


def points_of(container):
    """Those that go into a hull shader, and those that come out."""
    return struct.unpack_from("<II", parts_of(container)["PSV0"], 4)
