"""Reading what lies behind the blobs or shows through them: a colour, a gradient, a picture or a video."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, TypeGuard

from metaballs_cli.assets.files import Picture, is_image
from metaballs_cli.invalid import Invalid
from metaballs_cli.scene import gradient_syntax
from metaballs_cli.scene.color import Color
from metaballs_cli.scene.curves import Curve
from metaballs_cli.scene.declare import ReadContext
from metaballs_cli.scene.files import NOT_STORED, PICTURE, locate_regular, read_picture
from metaballs_cli.scene.gradient_syntax import COLOR_CURVE
from metaballs_cli.scene.gradients import Gradient
lazy from metaballs_cli.assets.footage import open_footage

if TYPE_CHECKING:
    from metaballs_cli.assets.footage.kinds import Footage

FILE_NAME = re.compile(r"[^.]\.[A-Za-z][A-Za-z0-9]{1,4}$|^[^(]*/")  # it has a suffix or a folder


@dataclass(frozen=True)
class Media:
    """A user's picture or video."""

    source: Picture
    footage: Footage = field(compare=False, repr=False)

    @property
    def tone(self) -> Color:
        """One colour that stands for it."""
        return Color(*self.footage.tone)

    @property
    def alphas(self) -> set[int]:
        return set(range(256)) if self.footage.see_through else {255}


type Scenery = Gradient | Media  # more than one colour
type Background = Curve[Color] | Scenery


def _read_media(value: object, context: ReadContext) -> Media:
    source = read_picture(value, context) if is_image(value) else locate_regular(value, context)
    try:
        if isinstance(source, Path):
            return Media(source, context.read_once(source, "footage", lambda: open_footage(source)))
        return Media(source, open_footage(source))
    except OSError as error:
        raise Invalid(f"cannot read {source}: {error.strerror}") from None


def _names_a_file(text: str, context: ReadContext) -> bool:
    if text == NOT_STORED or FILE_NAME.search(text):
        return True
    return context.folder is not None and os.path.isfile(context.folder / text)


def _is_gradient(value: object) -> TypeGuard[str]:
    return isinstance(value, str) and gradient_syntax.START.match(value) is not None


def _read_scenery(value: object, context: ReadContext) -> Scenery:
    if _is_gradient(value):
        return gradient_syntax.read_gradient(value, context)
    return _read_media(value, context)


def _read_background(value: object, context: ReadContext) -> Background:
    if isinstance(value, os.PathLike) or is_image(value) or _is_gradient(value):
        return _read_scenery(value, context)
    try:
        color: Curve[Color] = COLOR_CURVE.read(value, context)
    except Invalid:
        if not isinstance(value, str) or not _names_a_file(value, context):
            raise
    else:
        return color
    return _read_media(value, context)


def _write(background: Background) -> object:
    if isinstance(background, Media):
        return PICTURE.write(background.source)
    if isinstance(background, Gradient):
        return background.written
    return COLOR_CURVE.write(background)


SCENERY = PICTURE._replace(read=_read_scenery, write=_write)
BACKGROUND = COLOR_CURVE._replace(read=_read_background, write=_write)
