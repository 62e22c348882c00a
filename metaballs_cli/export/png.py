"""PNG's chunks, for stills, sequences, APNG and sprite sheets. Pillow's writer takes five times as long a frame."""

import struct
from collections.abc import Iterable, Iterator

import numpy as np
from zlib_ng import zlib_ng

from metaballs_cli.arrays import Box, Bytes, Size
from metaballs_cli.export.job import Job, writer_of_stills
from metaballs_cli.export.ownership import PNG_MARK
from metaballs_cli.export.record import PNG_KEY
from metaballs_cli.look.chain import Look
from metaballs_cli.look.frames import Frame, PaletteFrame, unpack
from metaballs_cli.pipeline.clip import Shot

SIGNATURE = b"\x89PNG\r\n\x1a\n"
BIT_DEPTH = 8
PALETTE_COLOR_TYPE = 3
COLOR_TYPES = {3: 2, 4: 6}  # by channels
STANDARD_METHODS = bytes(3)  # deflate, a filter for each row, and no interlacing
NO_FILTER = 0
UP_FILTER = 2
PILLOW_TEXT_LIMIT = 1 << 20  # Pillow refuses to inflate more


def chunk(kind: bytes, data: bytes = b"") -> bytes:
    checksum = zlib_ng.crc32(data, zlib_ng.crc32(kind))
    return struct.pack(">I4s", len(data), kind) + data + struct.pack(">I", checksum)


END = chunk(b"IEND")


def record_chunk(record: str) -> bytes:
    if not record:
        return b""
    if len(record) >= PILLOW_TEXT_LIMIT:
        return chunk(b"tEXt", f"{PNG_KEY}\0{record}".encode())
    return chunk(b"zTXt", f"{PNG_KEY}\0\0".encode() + zlib_ng.compress(record.encode()))


class Encoder:
    """Writes frames as palette images where `indexed`, and as RGB or RGBA otherwise."""

    def __init__(self, look: Look, indexed: bool) -> None:
        self._indexed = indexed
        self._channels = look.channels
        self._transparent = look.transparent
        self._flat = look.flat

    def header(self, size: Size, frame: Frame, mark: bytes = b"") -> bytes:
        """All that comes before the pixels. `frame` lends its palette."""
        color_type = PALETTE_COLOR_TYPE if self._indexed else COLOR_TYPES[self._channels]
        header = SIGNATURE + chunk(b"IHDR", struct.pack(">IIBB", *size, BIT_DEPTH, color_type) + STANDARD_METHODS)
        header += mark
        if self._indexed and isinstance(frame, PaletteFrame):
            colors = unpack(frame.palette)
            header += chunk(b"PLTE", colors[:, :3].tobytes())
            if self._transparent:
                header += chunk(b"tRNS", colors[:, 3].tobytes())
        return header

    def samples(self, frame: Frame, box: Box) -> Bytes:
        """The bytes of each row of `box`."""
        if self._indexed and isinstance(frame, PaletteFrame):
            return frame.over(box)
        picture = frame.channels(self._channels, box)
        return picture.reshape(len(picture), -1)

    def scanlines(self, samples: Bytes) -> Bytes:
        """Each row behind its filter's number. Shading is stored as its difference from the row above."""
        rows, length = samples.shape
        lines = np.empty((rows, 1 + length), np.uint8)
        filters = lines[:, 0]
        filtered = lines[:, 1:]
        if self._indexed and self._flat:
            filters[:] = NO_FILTER
            filtered[:] = samples
        else:
            filters[0] = NO_FILTER
            filtered[0] = samples[0]
            filters[1:] = UP_FILTER
            np.subtract(samples[1:], samples[:-1], out=filtered[1:])
        return lines

    def compressor(self) -> zlib_ng._Compress:
        # These pictures are runs, or become runs once filtered: looking for nothing else is both faster and smaller.
        return zlib_ng.compressobj(1, strategy=zlib_ng.Z_RLE)

    def compressed(self, frame: Frame, box: Box) -> bytes:
        compressor = self.compressor()
        return compressor.compress(self.scanlines(self.samples(frame, box)).data) + compressor.flush()

    def whole_file(self, frame: Frame, mark: bytes, record: bytes) -> bytes:
        header = self.header(frame.size, frame, mark)
        return header + record + chunk(b"IDAT", self.compressed(frame, frame.whole)) + END


def stills(job: Job, numbers: Iterable[int]) -> Iterator[tuple[int, bytes]]:
    """Each frame's number and its PNG file."""
    encoder = Encoder(job.clip.look, indexed=not job.clip.look.true_color)
    mark = chunk(PNG_MARK, job.identity.encode()) if job.pattern else b""

    def encode(shot: Shot) -> tuple[int, bytes]:
        record = record_chunk(job.record.text_of_still(shot.number, job.clip.scene.output_frames))
        return shot.number, encoder.whole_file(shot.frame, mark, record)

    return job.clip.map(encode, numbers=numbers)


WRITER = writer_of_stills(stills)
