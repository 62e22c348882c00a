"""JPEG stills and sequences. Pillow compresses the picture, and we add the mark and the record."""

import struct
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image

from metaballs_cli.export.formats import BEST_QUALITY, DEFAULT_QUALITY
from metaballs_cli.export.job import Job, writer_of_stills
from metaballs_cli.export.ownership import PNG_MARK
from metaballs_cli.export.scratch_files import ScratchFiles
from metaballs_cli.look.frames import Frame
from metaballs_cli.pipeline.clip import Shot

SEGMENT_HEADER = struct.Struct(">HH")  # a marker, and a length that counts itself
LENGTH_BYTES = 2
MOST_SEGMENT_BYTES = 0xFFFF - LENGTH_BYTES
PRIVATE = 0xFFEF  # APP15, which an editor drops from a retouched frame, as it may not a comment
COMMENT = 0xFFFE
JFIF_BYTES = 20  # the start marker and the JFIF segment, which must come first
FULL_CHROMA = "4:4:4"  # halved chroma leaves fringes where flat colours meet
EXIF_SRGB = 1
OUR_QUALITIES = (1, DEFAULT_QUALITY, BEST_QUALITY)
LIBJPEG_QUALITIES = (5, 94, 100)  # sharp edges ring sooner than a photograph's


def _segment(marker: int, data: bytes) -> bytes:
    return SEGMENT_HEADER.pack(marker, LENGTH_BYTES + len(data)) + data


def _comments(record: bytes) -> bytes:
    """A long record takes several segments."""
    starts = range(0, len(record), MOST_SEGMENT_BYTES)
    return b"".join(_segment(COMMENT, record[start : start + MOST_SEGMENT_BYTES]) for start in starts)


def _srgb_tag() -> bytes:
    exif = Image.Exif()
    exif[ExifTags.IFD.Exif] = {ExifTags.Base.ColorSpace: EXIF_SRGB}
    return exif.tobytes()


def _compressed(frame: Frame, quality: int, folder: Path) -> bytes:
    image = Image.frombuffer("RGBX", frame.size, frame.channels(4))
    save = partial(image.save, format="JPEG", quality=quality, subsampling=FULL_CHROMA, exif=_srgb_tag())
    with closing(ScratchFiles(folder)) as files:
        return files.written_by(save)


def stills(job: Job, numbers: Iterable[int]) -> Iterator[tuple[int, bytes]]:
    """Each frame's number and its JPEG file."""
    quality = round(float(np.interp(job.quality or DEFAULT_QUALITY, OUR_QUALITIES, LIBJPEG_QUALITIES)))
    mark = _segment(PRIVATE, PNG_MARK + job.identity.encode()) if job.pattern else b""

    def encode(shot: Shot) -> tuple[int, bytes]:
        record = job.record.text_of_still(shot.number, job.clip.scene.output_frames)
        file = _compressed(shot.frame, quality, job.outlet.scratch)
        return shot.number, file[:JFIF_BYTES] + mark + _comments(record.encode()) + file[JFIF_BYTES:]

    return job.clip.map(encode, numbers=numbers)


WRITER = writer_of_stills(stills)
