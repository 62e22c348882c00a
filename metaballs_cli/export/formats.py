"""The output formats and what each can hold. Importing this does not import numpy."""

from collections.abc import Callable
from enum import Flag, auto
from typing import TYPE_CHECKING, Any, NamedTuple

from metaballs_cli import limits

if TYPE_CHECKING:
    from metaballs_cli.export.job import Writer

type Loader = Callable[[], Writer]

DEFAULT_QUALITY = 80
BEST_QUALITY = 100


class Can(Flag):
    ALPHA = auto()
    PLAYS = auto()  # counts its plays
    QUALITY = auto()
    SHRINK = auto()  # takes --max-size
    STREAM = auto()  # is written from start to end, so it can go to a pipe
    RAW = auto()  # has no timing of its own
    STILL = auto()  # holds one frame, so a clip is a sequence of files
    JOIN = auto()


class SoundCodec(NamedTuple):
    encoder: str
    bits_a_second: int
    lossless: bool = False  # so its rate is fixed
    options: tuple[str, ...] = ()


class StickerRules(NamedTuple):
    """What a messenger demands of an animated sticker, which also loops."""

    name: str
    side: int
    fps: int
    most_seconds: int
    most_kilobytes: int

    @property
    def size_rule(self) -> str:
        return f"{self.name} takes at most {self.most_kilobytes} KB"


TELEGRAM = StickerRules("a Telegram sticker", side=512, fps=60, most_seconds=3, most_kilobytes=64)


class Format(NamedTuple):
    name: str
    suffix: str
    load: Loader
    can: Can
    spellings: tuple[str, ...] = ()  # other ways to write its suffix
    other_suffixes: tuple[str, ...] = ()  # of other formats, which it may take when it is asked for by name
    atlas_suffix: str | None = None  # of a second file beside the output
    most_fps: int | None = None
    longest_side: int = limits.SIDE
    one_bit_alpha: bool = False  # a pixel is clear or opaque, so soft edges need a matte
    quantizes: bool = False  # it picks a palette for smooth looks, and a smaller one saves bytes
    sound: SoundCodec | None = None  # how it carries sound, if it can
    animated: str | None = None  # the format that a still's suffix means when a length is asked for
    sticker: StickerRules | None = None
    vector: bool = False  # it holds contours, and so only looks that can be traced


FORMATS: dict[str, Format] = {}


def names_that(can: Can) -> str:
    return ", ".join(format.name for format in FORMATS.values() if can in format.can)


def _format(name: str, suffix: str, can: Can, **traits: Any) -> Callable[[Loader], None]:
    def register(load: Loader) -> None:
        FORMATS[name] = Format(name=name, suffix=suffix, load=load, can=can, **traits)

    return register


_ANIMATION = Can.ALPHA | Can.PLAYS | Can.SHRINK
_VIDEO = Can.QUALITY | Can.SHRINK | Can.JOIN
_AAC = SoundCodec("aac", 192_000, options=("-aac_coder", "fast"))  # the other coder adds noise to steady tones
_STILL = Can.ALPHA | Can.STILL | Can.STREAM
_LOTTIE = Can.ALPHA | Can.QUALITY | Can.SHRINK
_RAW = Can.RAW | Can.STREAM | Can.PLAYS

# Browsers slow down any animated image whose delay is 10 ms or less, hence `most_fps`.
# Where formats share a suffix, the first one here is what the suffix means.


@_format("gif", ".gif", _ANIMATION | Can.STREAM | Can.QUALITY, most_fps=50, one_bit_alpha=True, quantizes=True)
def _gif() -> Writer:
    from metaballs_cli.export.gif import WRITER

    return WRITER


@_format("webp", ".webp", _ANIMATION | Can.QUALITY, most_fps=90, longest_side=16_383)
def _webp() -> Writer:
    from metaballs_cli.export.webp import WRITER

    return WRITER


@_format("avif", ".avif", _ANIMATION | Can.QUALITY, most_fps=90)
def _avif() -> Writer:
    from metaballs_cli.export.avif import WRITER

    return WRITER


@_format("apng", ".apng", _ANIMATION | Can.STREAM, most_fps=90, other_suffixes=(".png",))
def _apng() -> Writer:
    from metaballs_cli.export.apng import WRITER

    return WRITER


@_format("mp4", ".mp4", _VIDEO, sound=_AAC)
def _mp4() -> Writer:
    from metaballs_cli.export.video.h264 import WRITER

    return WRITER


@_format("webm", ".webm", _VIDEO | Can.ALPHA, sound=SoundCodec("libopus", 160_000))
def _webm() -> Writer:
    from metaballs_cli.export.video.vp9 import WRITER

    return WRITER


@_format("mov", ".mov", _VIDEO | Can.ALPHA, sound=SoundCodec("pcm_s16le", 1_536_000, lossless=True))
def _mov() -> Writer:
    from metaballs_cli.export.video.prores import WRITER

    return WRITER


@_format("png", ".png", _STILL | Can.SHRINK)
def _png() -> Writer:
    from metaballs_cli.export.png import WRITER

    return WRITER


@_format("jpeg", ".jpg", Can.STILL | Can.STREAM | Can.SHRINK | Can.QUALITY, spellings=(".jpeg",))
def _jpeg() -> Writer:
    from metaballs_cli.export.jpeg import WRITER

    return WRITER


@_format("spritesheet", ".png", Can.ALPHA, atlas_suffix=".json")
def _spritesheet() -> Writer:
    from metaballs_cli.export.spritesheet import WRITER

    return WRITER


@_format("svg", ".svg", _STILL, vector=True, animated="animated-svg")
def _svg() -> Writer:
    from metaballs_cli.export.svg.still import WRITER

    return WRITER


@_format("animated-svg", ".svg", _ANIMATION | Can.QUALITY | Can.STREAM, vector=True)
def _animated_svg() -> Writer:
    from metaballs_cli.export.svg.animated import WRITER

    return WRITER


@_format("lottie", ".json", _LOTTIE | Can.STREAM, vector=True)
def _lottie() -> Writer:
    from metaballs_cli.export.lottie.containers import JSON

    return JSON


@_format("dotlottie", ".lottie", _LOTTIE | Can.PLAYS, vector=True)
def _dotlottie() -> Writer:
    from metaballs_cli.export.lottie.containers import DOTLOTTIE

    return DOTLOTTIE


@_format("tgs", ".tgs", _LOTTIE, vector=True, sticker=TELEGRAM)
def _tgs() -> Writer:
    from metaballs_cli.export.lottie.containers import STICKER

    return STICKER


@_format("nut", ".nut", _RAW | Can.ALPHA)
def _nut() -> Writer:
    from metaballs_cli.export.raw.nut import WRITER

    return WRITER


@_format("y4m", ".y4m", _RAW)
def _y4m() -> Writer:
    from metaballs_cli.export.raw.y4m import WRITER

    return WRITER


@_format("gray", ".gray", _RAW)
def _gray() -> Writer:
    from metaballs_cli.export.raw.bare import GRAY

    return GRAY


@_format("rgb", ".rgb", _RAW)
def _rgb() -> Writer:
    from metaballs_cli.export.raw.bare import RGB

    return RGB


@_format("rgba", ".rgba", _RAW | Can.ALPHA)
def _rgba() -> Writer:
    from metaballs_cli.export.raw.bare import RGBA

    return RGBA


FOLDER_FORMAT = FORMATS["png"]  # what a bare folder is filled with
