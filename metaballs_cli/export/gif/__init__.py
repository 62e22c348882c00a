"""GIF, streamed. Each frame holds only the box that it changes."""

from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from metaballs_cli.arrays import Box, Colors, Indices
from metaballs_cli.export.formats import BEST_QUALITY, DEFAULT_QUALITY
from metaballs_cli.export.gif import blocks, still_parts
from metaballs_cli.export.job import Job, Writer
from metaballs_cli.export.scratch_files import ScratchFiles
from metaballs_cli.look.chain import Look
from metaballs_cli.look.frames import Frame, PaletteFrame
from metaballs_cli.pipeline.clip import Shot

TICKS_A_SECOND = 100
SHORTEST_DELAY = 2  # browsers slow down anything shorter
ONE_PIXEL = Box(0, 0, 1, 1)  # a frame cannot be empty


class Picture(NamedTuple):
    """One frame, compressed."""

    box: Box
    palette: Colors
    clear_index: int | None
    data: bytes


def _already_indexed(frame: Frame) -> PaletteFrame:
    if not isinstance(frame, PaletteFrame):
        raise TypeError("a look that is not true colour must give palette frames")
    return frame


def is_lossless(look: Look, quality: int | None) -> bool:
    """Whether frames keep their own palettes. Changing colours do by default, as no one palette suits them."""
    if look.true_color:
        return False
    if quality is None:
        return look.flat or not look.one_palette
    return quality == BEST_QUALITY


def _converter(job: Job) -> Callable[[Frame], PaletteFrame]:
    """What turns a frame into GIF's colours."""
    look = job.clip.look
    if not is_lossless(look, job.quality) or (job.most_colors and not look.flat):
        from metaballs_cli.export.gif.palette import choose_palette
        from metaballs_cli.export.gif.quantize import Quantizer

        most = job.most_colors or blocks.MOST_COLORS - 1  # one is left spare, for what is clear or still
        return Quantizer(job.clip, choose_palette(job.clip, most, job.quality or DEFAULT_QUALITY)).indexed
    if look.transparent:
        from metaballs_cli.export.gif.alpha import with_one_clear_entry

        return lambda frame: with_one_clear_entry(_already_indexed(frame), job.clip.scene.matte)
    return _already_indexed


class _Encoder:
    """Compresses frames, on several workers at once."""

    def __init__(self, files: ScratchFiles, first_number: int) -> None:
        self._files = files
        self._first_number = first_number

    def opaque(self, shot: Shot) -> Picture:
        """What changed, drawn over the frame before."""
        frame = _already_indexed(shot.frame)
        previous = _already_indexed(shot.previous) if shot.previous else None
        box = frame.changed_since(previous)
        indices = frame.over(box)
        spare_index = len(frame.palette)
        if previous and spare_index < blocks.MOST_COLORS and still_parts.is_worthwhile(frame, previous):
            differs = replace(frame, box=box, pixels=indices).differs(previous, box)  # which saves cropping it again
            indices = still_parts.cleared(indices, differs, spare_index)
            return Picture(box, frame.palette, spare_index, data=self._compressed(indices, colors=spare_index + 1))
        return Picture(box, frame.palette, None, data=self._compressed(indices, colors=len(frame.palette)))

    def transparent(self, shot: Shot) -> Picture:
        """Only clearing can make a pixel clear again, so each frame is drawn whole on a cleared canvas."""
        frame = _already_indexed(shot.frame)
        clear_index = int(np.flatnonzero(frame.palette == blocks.CLEAR_COLOR)[0])
        if shot.number == self._first_number or frame.outside != clear_index:
            box = frame.whole
        else:
            box = Box.around(frame.pixels != clear_index).moved(frame.box.left, frame.box.top) or ONE_PIXEL
        data = self._compressed(frame.over(box), colors=len(frame.palette))
        return Picture(box, frame.palette, clear_index, data=data)

    def _compressed(self, indices: Indices, colors: int) -> bytes:
        return blocks.image_data(indices, colors, self._files)


def _pieces(job: Job, encoder: _Encoder) -> Generator[bytes]:
    clip = job.clip
    if clip.look.transparent:
        pictures = clip.map(encoder.transparent, convert=_converter(job))
        control = partial(blocks.frame_control, disposal=blocks.CLEAR_BOX)
    else:
        pictures = clip.map(encoder.opaque, convert=_converter(job), pairs=True)
        control = partial(blocks.frame_control, disposal=blocks.LEAVE_BOX)
    shared_palette = b""
    with closing(pictures):
        for index, picture in enumerate(pictures):
            if index == 0:
                shared_palette = picture.palette.tobytes()
                screen = blocks.screen(clip.size, picture.palette, background_index=picture.clear_index or 0)
                yield screen + blocks.repeats(job.plays) + blocks.comment(job.record.text)
            delay = max(SHORTEST_DELAY, clip.delay(index, TICKS_A_SECOND))
            own_palette = None if picture.palette.tobytes() == shared_palette else picture.palette
            yield control(delay, picture.clear_index) + blocks.descriptor(picture.box, own_palette) + picture.data
    yield blocks.TRAILER


def write(job: Job) -> None:
    files = ScratchFiles(job.outlet.scratch)
    with closing(files), closing(_pieces(job, _Encoder(files, job.clip.span.start))) as pieces:
        job.outlet.write(pieces)


WRITER = Writer(write, is_lossless=is_lossless)
