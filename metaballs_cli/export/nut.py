"""NUT, the plainest container that ffmpeg and mpv read from a pipe. It holds RGB, so no reader has to guess a matrix.

Every frame is a keyframe behind a syncpoint of its own, so a player can start at once, and the stream need never end.
"""

from collections.abc import Iterator
from fractions import Fraction
from itertools import count, islice, pairwise

SIGNATURE = b"nut/multimedia container\0"
MAIN_HEADER = bytes.fromhex("4e4d7a561f5f04ad")
STREAM_HEADER = bytes.fromhex("4e5311405bf2f9db")
INFO = bytes.fromhex("4e49ab68b596ba78")
SYNCPOINT = bytes.fromhex("4e4be4adeeca4569")
INDEX = bytes.fromhex("4e58dd672f23e64e")
VERSION = 3
MAX_DISTANCE = 65_536  # bytes between syncpoints, which a single frame may exceed
LONG_PACKET = 4096  # beyond this, a packet's length has a checksum too
CRC_POLYNOMIAL = 0x1_04C1_1DB7

# A frame's first byte picks a row from a table of flags in the main header. We use one row.
FRAME_CODE = 1
KEYFRAME, HAS_SIZE, HAS_CHECKSUM, UNUSED = 1, 32, 64, 8192
FIXED_RATE = 1
TEXT_VALUE = 2  # -1, as a signed number
PIXEL_TAGS = {3: b"RGB\x18", 4: b"RGBA"}  # by channels


def _number(value: int) -> bytes:
    """Seven bits to a byte, highest first. The top bit says that more follow."""
    groups = [value & 0x7F]
    while value := value >> 7:
        groups.append(value & 0x7F | 0x80)
    return bytes(reversed(groups))


def _fields(*values: int | bytes) -> bytes:
    return b"".join(_number(value) if isinstance(value, int) else _number(len(value)) + value for value in values)


def _with_checksum(data: bytes) -> bytes:
    """NUT's CRC-32 runs from the top bit and starts at 0, so zlib's will not do."""
    remainder = 0
    for byte in data:
        remainder ^= byte << 24
        for _ in range(8):
            remainder <<= 1
            if remainder >> 32:
                remainder ^= CRC_POLYNOMIAL
    return data + remainder.to_bytes(4, "big")


def _packet(start_code: bytes, body: bytes) -> bytes:
    body = _with_checksum(body)
    header = start_code + _number(len(body))
    return (_with_checksum(header) if len(body) > LONG_PACKET else header) + body


def _frame_codes(flags: int, rows: int) -> bytes:
    time_step, size_unit, stream, size_offset, reserved = 0, 1, 0, 0, 0
    columns = (time_step, size_unit, stream, size_offset, reserved, rows)
    return _fields(flags, len(columns), *columns)


def _main_header(fps: Fraction) -> bytes:
    streams, time_bases, elided_headers = 1, 1, 0
    body = _fields(VERSION, streams, MAX_DISTANCE, time_bases, fps.denominator, fps.numerator)
    body += _frame_codes(UNUSED, rows=FRAME_CODE)
    body += _frame_codes(KEYFRAME | HAS_SIZE | HAS_CHECKSUM, rows=1)
    body += _frame_codes(UNUSED, rows=254 - FRAME_CODE)  # of 255: the letter N, which starts packets, has no row
    return _packet(MAIN_HEADER, body + _fields(elided_headers))


def _stream_header(size: tuple[int, int], channels: int) -> bytes:
    stream, video_class, time_base = 0, 0, 0
    short_time_bits, longest_time_step, decode_delay = 7, 1, 0
    codec_data, pixel_aspect, yuv_matrix = b"", (1, 1), 0
    body = _fields(stream, video_class, PIXEL_TAGS[channels], time_base)
    body += _fields(short_time_bits, longest_time_step, decode_delay, FIXED_RATE, codec_data)
    return _packet(STREAM_HEADER, body + _fields(*size, *pixel_aspect, yuv_matrix))


def _frame_rate(fps: Fraction) -> bytes:
    """Without it, ffmpeg holds back the first frames while it estimates the rate."""
    first_stream, no_chapter, entries = 1, (0, 0, 0), 1
    rate = f"{fps.numerator}/{fps.denominator}".encode()
    return _packet(INFO, _fields(first_stream, *no_chapter, entries, b"r_frame_rate", TEXT_VALUE, rate))


class Stream:
    """All of a stream but its pixels."""

    def __init__(self, size: tuple[int, int], fps: Fraction, channels: int) -> None:
        self._frame_bytes = size[0] * size[1] * channels
        self._opening = SIGNATURE + _main_header(fps) + _stream_header(size, channels) + _frame_rate(fps)

    def _syncpoints(self) -> Iterator[tuple[int, bytes]]:
        """Each one's place in the stream, and its bytes with those of the frame's header."""
        frame_header = _with_checksum(bytes([FRAME_CODE]) + _number(self._frame_bytes))
        place, since_last = len(self._opening), 0
        for time in count():
            head = _packet(SYNCPOINT, _fields(time, since_last // 16)) + frame_header
            yield place, head
            since_last = len(head) + self._frame_bytes
            place += since_last

    def heads(self) -> Iterator[bytes]:
        """What goes before each frame, without end."""
        for time, (_, head) in enumerate(self._syncpoints()):
            yield head if time else self._opening + head

    def index(self, frames: int) -> bytes:
        """What goes after the last frame. Without it, ffmpeg complains as it searches a file for its length."""
        places = [place // 16 for place, _ in islice(self._syncpoints(), frames)]
        body = _fields(frames - 1, frames, *(after - before for before, after in pairwise([0, *places])))
        # No keyframe comes before the first syncpoint, and one before each other, a tick later than the last.
        none_then_one, one, tick = 0b101, 0b001, 1
        body += _fields(none_then_one)
        if frames > 1:
            body += _fields(tick) + _fields(one, tick) * (frames - 2)
        length = len(_packet(INDEX, body + bytes(8)))  # its last eight bytes lead a reader back to its start
        return _packet(INDEX, body + length.to_bytes(8, "big"))
