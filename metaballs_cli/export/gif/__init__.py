"""GIF, streamed. Each frame holds only the box that it changes."""

from collections.abc import Generator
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
lazy from metaballs_cli.export.gif.alpha import with_one_clear_entry
lazy from metaballs_cli.export.gif.palette import choose_palette
lazy from metaballs_cli.export.gif.quantize import Quantizer, lasting_entries
lazy from metaballs_cli.export.gif.subsets import Subsets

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

    def wide(self, subsets: Subsets, shot: Shot) -> Picture:
        """Only the pixels that changed, with the part of a wide palette that they need."""
        frame = shot.frame
        box = frame.changed_since(shot.previous)
        differs = frame.differs(shot.previous, box) if shot.previous else np.ones(box.shape, bool)
        palette, indices = subsets.of(_already_indexed(frame).over(box), differs)
        clear_index = len(palette) if shot.previous else None
        return Picture(box, palette, clear_index, data=self._compressed(indices, colors=len(palette) + 1))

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


def _exact_pictures(job: Job, encoder: _Encoder) -> Generator[Picture]:
    clip = job.clip
    if not clip.look.transparent:
        return clip.map(encoder.opaque, pairs=True)
    matte = clip.scene.matte
    return clip.map(encoder.transparent, convert=lambda frame: with_one_clear_entry(_already_indexed(frame), matte))


def _reduced_pictures(job: Job, encoder: _Encoder) -> Generator[Picture]:
    clip = job.clip
    # Subsets save entries on what the frame before has left, so they need one, and a canvas that is not cleared.
    may_widen = not job.most_colors and not clip.look.transparent and clip.scene.output_frames > 1
    most = job.most_colors or blocks.MOST_OPAQUE_COLORS
    palette = choose_palette(clip, most, job.quality or DEFAULT_QUALITY, may_widen=may_widen)
    indexed = Quantizer(clip, palette).indexed
    if clip.look.transparent:
        return clip.map(encoder.transparent, convert=indexed)
    if len(palette.colors) <= blocks.MOST_OPAQUE_COLORS:
        return clip.map(encoder.opaque, convert=indexed, pairs=True)
    subsets = Subsets(palette.colors, lasting_entries(palette))
    return clip.map(partial(encoder.wide, subsets), convert=indexed, pairs=True)


def _pieces(job: Job, encoder: _Encoder) -> Generator[bytes]:
    clip = job.clip
    if not is_lossless(clip.look, job.quality) or (job.most_colors and not clip.look.flat):
        pictures = _reduced_pictures(job, encoder)
    else:
        pictures = _exact_pictures(job, encoder)
    control = partial(blocks.frame_control, disposal=blocks.CLEAR_BOX if clip.look.transparent else blocks.LEAVE_BOX)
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
