"""NUT, the plainest container that ffmpeg and mpv read from a pipe. It holds RGB, so no reader has to guess a matrix.

Every frame is a keyframe behind a syncpoint of its own, so a player can start at once, and the stream need never end.
"""

from collections.abc import Iterator
from fractions import Fraction
from itertools import count, islice, pairwise

from metaballs_cli.arrays import Size
from metaballs_cli.export.raw import Framing, writer_of
from metaballs_cli.pipeline.clip import Clip

SIGNATURE = b"nut/multimedia container\0"
MAIN_HEADER = bytes.fromhex("4e4d7a561f5f04ad")
STREAM_HEADER = bytes.fromhex("4e5311405bf2f9db")
INFO = bytes.fromhex("4e49ab68b596ba78")
SYNCPOINT = bytes.fromhex("4e4be4adeeca4569")
INDEX = bytes.fromhex("4e58dd672f23e64e")
VERSION = 3
MAX_DISTANCE = 65_536  # bytes between syncpoints, which a single frame may exceed
LONG_PACKET = 4096  # beyond this, a packet's length has a checksum too
PLACE_UNIT = 16  # syncpoints are located to within this many bytes
INDEX_POINTER_BYTES = 8
CRC_POLYNOMIAL = 0x1_04C1_1DB7

# A frame's first byte picks a row from a table of flags in the main header. We use one row.
FRAME_CODE = 1
KEYFRAME = 1
HAS_SIZE = 32
HAS_CHECKSUM = 64
UNUSED = 8192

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
    """Numbers, and strings behind their lengths."""
    data = bytearray()
    for value in values:
        if isinstance(value, int):
            data += _number(value)
        else:
            data += _number(len(value)) + value
    return bytes(data)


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
    if len(body) > LONG_PACKET:
        header = _with_checksum(header)
    return header + body


def _frame_codes(flags: int, rows: int) -> bytes:
    time_step = 0
    size_unit = 1
    stream = 0
    size_offset = 0
    reserved = 0
    columns = (time_step, size_unit, stream, size_offset, reserved, rows)
    return _fields(flags, len(columns), *columns)


def _main_header(fps: Fraction) -> bytes:
    streams = 1
    time_bases = 1
    elided_headers = 0
    body = _fields(VERSION, streams, MAX_DISTANCE, time_bases, fps.denominator, fps.numerator)
    body += _frame_codes(UNUSED, rows=FRAME_CODE)
    body += _frame_codes(KEYFRAME | HAS_SIZE | HAS_CHECKSUM, rows=1)
    body += _frame_codes(UNUSED, rows=254 - FRAME_CODE)  # of 255: the letter N, which starts packets, has no row
    return _packet(MAIN_HEADER, body + _fields(elided_headers))


def _stream_header(size: Size, channels: int) -> bytes:
    stream = 0
    video_class = 0
    time_base = 0
    short_time_bits = 7
    longest_time_step = 1
    decode_delay = 0
    codec_data = b""
    pixel_aspect = (1, 1)
    yuv_matrix = 0
    body = _fields(stream, video_class, PIXEL_TAGS[channels], time_base)
    body += _fields(short_time_bits, longest_time_step, decode_delay, FIXED_RATE, codec_data)
    return _packet(STREAM_HEADER, body + _fields(*size, *pixel_aspect, yuv_matrix))


def _frame_rate(fps: Fraction) -> bytes:
    """Without it, ffmpeg holds back the first frames while it estimates the rate."""
    first_stream = 1
    no_chapter = (0, 0, 0)
    entries = 1
    rate = f"{fps.numerator}/{fps.denominator}".encode()
    return _packet(INFO, _fields(first_stream, *no_chapter, entries, b"r_frame_rate", TEXT_VALUE, rate))


class Stream:
    """All of a stream but its pixels."""

    def __init__(self, size: Size, fps: Fraction, channels: int) -> None:
        width, height = size
        self._frame_bytes = width * height * channels
        self._opening = SIGNATURE + _main_header(fps) + _stream_header(size, channels) + _frame_rate(fps)

    def _syncpoints(self) -> Iterator[tuple[int, bytes]]:
        """Each one's place in the stream, and its bytes with those of the frame's header."""
        frame_header = _with_checksum(bytes([FRAME_CODE]) + _number(self._frame_bytes))
        place = len(self._opening)
        since_last = 0
        for time in count():
            head = _packet(SYNCPOINT, _fields(time, since_last // PLACE_UNIT)) + frame_header
            yield place, head
            since_last = len(head) + self._frame_bytes
            place += since_last

    def heads(self) -> Iterator[bytes]:
        """What goes before each frame, without end."""
        for time, (_, head) in enumerate(self._syncpoints()):
            if time == 0:
                yield self._opening + head
            else:
                yield head

    def index(self, frames: int) -> bytes:
        """What goes after the last frame. Without it, ffmpeg complains as it searches a file for its length."""
        places = [place // PLACE_UNIT for place, _ in islice(self._syncpoints(), frames)]
        body = _fields(frames - 1, frames, *(after - before for before, after in pairwise([0, *places])))
        # No keyframe comes before the first syncpoint, and one before each other, a tick later than the last.
        none_then_one = 0b101
        one = 0b001
        tick = 1
        body += _fields(none_then_one)
        if frames > 1:
            body += _fields(tick) + _fields(one, tick) * (frames - 2)
        # Its last bytes lead a reader back to its start.
        length = len(_packet(INDEX, body + bytes(INDEX_POINTER_BYTES)))
        return _packet(INDEX, body + length.to_bytes(INDEX_POINTER_BYTES, "big"))


def _framing(clip: Clip) -> Framing:
    channels = clip.look.channels
    stream = Stream(clip.size, clip.fps, channels)
    return Framing(pixels=lambda frame: frame.channels(channels), heads=stream.heads(), ending=stream.index)


WRITER = writer_of(_framing)
