"""Changes a stored file behind the program's back, with or without mending its checksums."""

import ctypes
import sqlite3
import struct
from contextlib import closing

TRAILER = 16
XXH3 = ctypes.CDLL("libxxhash.so.0").XXH3_64bits_withSeed
XXH3.argtypes = [ctypes.c_char_p, ctypes.c_size_t, ctypes.c_uint64]
XXH3.restype = ctypes.c_uint64


def checksum(page, number, salt):
    """As docs/formats.md defines it."""

    def xxh3(data, seed=0):
        return XXH3(bytes(data), len(data), seed)

    seed = salt << 32 | number
    if number == 1:
        header, page = page[:92], page[100:]
        header[18:20] = b"\1\1"
        header[24:28] = header[40:44] = bytes(4)
        seed = xxh3(header, seed)
    return xxh3(struct.pack("<Q", xxh3(page[:-TRAILER])), seed) & 0xFFFFFFFF


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(script)


def tamper(path, script):
    """Runs SQL and gives the pages good checksums, as a fault in the program itself would."""
    run_sql(path, script)
    data = bytearray(path.read_bytes())
    [size] = struct.unpack_from(">H", data, 16)
    [salt] = struct.unpack_from("<I", data, size - TRAILER)
    for number, end in enumerate(range(size, len(data) + 1, size), 1):
        struct.pack_into("<I", data, end - TRAILER + 4, checksum(data[end - size : end], number, salt))
    path.write_bytes(data)


def flipped(data, at, bit=0):
    return data[:at] + bytes([data[at] ^ 1 << bit]) + data[at + 1 :]
