"""Protocol buffers' wire format, without a schema. Integers are varints, floats are doubles."""

import struct
from collections import defaultdict


def varint(number):
    low, high = number & 127, number >> 7
    return bytes([low | 128]) + varint(high) if high else bytes([low])


def encode(*fields):
    """Each field is a number and a value."""
    data = b""
    for number, value in fields:
        if isinstance(value, int):
            data += varint(number << 3) + varint(value)
        elif isinstance(value, float):
            data += varint(number << 3 | 1) + struct.pack("<d", value)
        else:
            content = value.encode() if isinstance(value, str) else value
            data += varint(number << 3 | 2) + varint(len(content)) + content
    return data


def decode(data):
    """The values of each field: integers for varints, and bytes for all else."""
    at = 0

    def read_varint():
        nonlocal at
        byte = data[at]
        at += 1
        return byte & 127 | read_varint() << 7 if byte > 127 else byte

    fields = defaultdict(list)
    while at < len(data):
        number, wire_type = divmod(read_varint(), 8)
        if wire_type == 0:
            fields[number].append(read_varint())
        else:
            length = {1: lambda: 8, 2: read_varint}[wire_type]()
            fields[number].append(data[at : at + length])
            at += length
    return fields
