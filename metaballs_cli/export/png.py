"""PNG's chunks, for stills, sequences, APNG and sprite sheets. Pillow's writer takes five times as long a frame."""

import struct
from collections.abc import Iterable, Iterator

import numpy as np
from zlib_ng import zlib_ng

from metaballs_cli.arrays import Array, Box, Size
from metaballs_cli.export.job import Job
from metaballs_cli.export.ownership import PNG_MARK
from metaballs_cli.export.record import PNG_KEY
from metaballs_cli.look.chain import Look
from metaballs_cli.look.frames import Frame, unpack
from metaballs_cli.pipeline.clip import Shot

NO_FILTER, UP_FILTER = 0, 2
PILLOW_TEXT_LIMIT = 1 << 20  # Pillow refuses to inflate more


def chunk(kind: bytes, data: bytes = b"") -> bytes:
    return struct.pack(">I4s", len(data), kind) + data + struct.pack(">I", zlib_ng.crc32(data, zlib_ng.crc32(kind)))


END = chunk(b"IEND")


def record_chunk(record: str) -> bytes:
    if len(record) >= PILLOW_TEXT_LIMIT:
        return chunk(b"tEXt", f"{PNG_KEY}\0{record}".encode())
    return chunk(b"zTXt", f"{PNG_KEY}\0\0".encode() + zlib_ng.compress(record.encode())) if record else b""


class Encoder:
    """Writes frames as palette images where `indexed`, and as RGB or RGBA otherwise."""

    def __init__(self, look: Look, indexed: bool) -> None:
        self._indexed, self._channels, self._flat = indexed, look.channels, look.flat

    def header(self, size: Size, frame: Frame, mark: bytes = b"") -> bytes:
        color_type = 3 if self._indexed else {3: 2, 4: 6}[self._channels]
        header = b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBBBBB", *size, 8, color_type, 0, 0, 0)) + mark
        if self._indexed and frame.palette is not None:
            colors = unpack(frame.palette)
            header += chunk(b"PLTE", colors[:, :3].tobytes())
            header += chunk(b"tRNS", colors[:, 3].tobytes()) if self._channels == 4 else b""
        return header

    def samples(self, frame: Frame, box: Box) -> Array:
        """The bytes of each row of `box`."""
        return frame.over(box) if self._indexed else frame.channels(self._channels, box).reshape(box.shape[0], -1)

    def scanlines(self, samples: Array) -> Array:
        lines = np.empty((len(samples), samples.shape[1] + 1), np.uint8)
        lines[:, 0] = NO_FILTER
        if self._indexed and self._flat:
            lines[:, 1:] = samples
        else:
            lines[0, 1:], lines[1:, 0] = samples[0], UP_FILTER
            np.subtract(samples[1:], samples[:-1], out=lines[1:, 1:])
        return lines

    def compressor(self) -> "zlib_ng._Compress":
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
        record = record_chunk(job.contents.text((shot.number, job.clip.scene.frames)))
        return shot.number, encoder.whole_file(shot.frame, mark, record)

    return job.clip.map(encode, numbers=numbers)


def write_still(job: Job) -> None:
    job.outlet.write(data for _, data in stills(job, job.clip.span))
