"""A user's video, streamed through ffmpeg, which is allowed to open nothing else."""

import math
import re
from collections.abc import Generator
from contextlib import closing
from fractions import Fraction
from pathlib import Path

import numpy as np

from metaballs_cli import ffmpeg, limits
from metaballs_cli.arrays import Bytes, Size
from metaballs_cli.assets.footage.kinds import Footage, tone_of
from metaballs_cli.assets.sound import input_arguments
from metaballs_cli.invalid import Invalid

FIRST_VIDEO = ["-map", "0:V:0"]  # the capital leaves out cover art
FROM_ZERO = ["-copyts", "-start_at_zero"]  # a frame has one time, wherever reading began
RUN_UP_SECONDS = 2  # decoded before the frame that is wanted, as those just after a seek may be missing
SAMPLE_SIZE = (64, 64)
SAMPLE_RATE = Fraction(5)
LISTING_BYTES = 1 << 16

# What ffmpeg says of a file, and of each of its packets.
INDEXED = re.compile(r"^Input #0, (mov|matroska)", re.MULTILINE)  # where a seek lands at or before its time
STREAM = re.compile(r"^ {2,4}Stream #0:\S+ Video: (?!.*attached pic)(?P<codec>\w+)(?P<details>.*)", re.MULTILINE)
DIMENSIONS = re.compile(r", (\d+)x(\d+)")
MATRIX = re.compile(r"[( ](bt709|bt470bg|smpte170m|smpte240m|bt2020n?c|fcc|ycgco|gbr)[,/)]")
HIGH_RANGE = re.compile(r"smpte2084|arib-std-b67")
ALPHA_FORMAT = re.compile(r", (yuva|gbrap|ya\d|rgba|bgra|argb|abgr|pal8)")
ALPHA_BESIDE = re.compile(r"alpha_mode\s*: 1", re.IGNORECASE)
ALPHA_DECODERS = {"vp8": "libvpx", "vp9": "libvpx-vp9"}  # ffmpeg's own leave it out
TIME_BASE = re.compile(rb"#tb 0: (\d+/\d+)")
PACKET = re.compile(rb"0, *-?\d+, *(?P<time>-?\d+), *(?P<length>\d+), *\d+, \w+(?:, F=(?P<flags>\w+))?")
CUT_OUT = 0x4  # the flag of a packet that an edit leaves unseen

LARGEST_SD = (1279, 576)  # players take a larger video for BT.709, unless it says otherwise
TONE_MAPPING = (
    "zscale=t=linear:npl=203,format=gbrpf32le,zscale=p=bt709,tonemap=mobius:param=0.7:desat=0,"
    "zscale=t=iec61966-2-1,format=gbrp"
)


class Video(Footage):
    def __init__(self, file: Path) -> None:
        self._file = file
        description = ffmpeg.describe(input_arguments(file))
        stream = STREAM.search(description)
        dimensions = DIMENSIONS.search(stream["details"]) if stream else None
        if not stream or not dimensions:
            raise self._unreadable(description)
        width, height = map(int, dimensions.groups())
        if width * height > limits.PIXELS:
            raise Invalid(f"{file.name} is {width}x{height}, over the limit of {limits.PIXELS:,} pixels")
        details = stream["details"]
        self._is_indexed = bool(INDEXED.search(description))
        self._is_high_range = bool(HIGH_RANGE.search(details))
        is_hd = width > LARGEST_SD[0] or height > LARGEST_SD[1]
        self._matrix = "bt709" if is_hd and not MATRIX.search(details) else "auto"
        self._decoder = ALPHA_DECODERS.get(stream["codec"]) if ALPHA_BESIDE.search(description) else None
        self._may_have_alpha = bool(self._decoder or ALPHA_FORMAT.search(details))
        self.seconds = self._length()
        with closing(self.frames(SAMPLE_SIZE, SAMPLE_RATE, first=0)) as samples:
            opening = next(samples)
            self.tone = tone_of(opening)
            self.see_through = self._may_have_alpha and (_has_alpha(opening) or any(map(_has_alpha, samples)))

    def _damaged(self) -> Invalid:
        return Invalid(f"{self._file.name} is damaged or cut short; export it again")

    def _unreadable(self, description: str) -> Invalid:
        name = self._file.name
        if "not on whitelist" in description:
            return Invalid(f"{name} is not a picture or a video that can be read; a playlist is not followed")
        if "Audio:" in description and not STREAM.search(description):
            return Invalid(f"{name} has no video in it; for sound, use --audio")
        return Invalid(f"{name} is damaged, or is not a picture or a video")

    def _packet_lines(self) -> Generator[bytes]:
        arguments = [*FROM_ZERO, *input_arguments(self._file), *FIRST_VIDEO, "-c", "copy", "-f", "framecrc", "pipe:1"]
        unfinished = b""
        # A broadcast's recording begins anywhere, so ffmpeg complains of a good one too.
        with closing(ffmpeg.stream(arguments, LISTING_BYTES, strict=self._is_indexed)) as pieces:
            for piece in pieces:
                *lines, unfinished = (unfinished + piece).split(b"\n")
                yield from lines

    def _length(self) -> Fraction:
        """From the packets, which is far quicker than decoding. The header's length may be that of the sound."""
        tick = Fraction(0)
        end = 0
        try:
            for line in self._packet_lines():
                if time_base := TIME_BASE.match(line):
                    tick = Fraction(time_base[1].decode())
                elif (packet := PACKET.match(line)) and not int(packet["flags"] or b"0", 16) & CUT_OUT:
                    end = max(end, int(packet["time"]) + int(packet["length"]))
        except ffmpeg.Failure:
            raise self._damaged() from None
        return end * tick

    def _filters(self, size: Size, fps: Fraction, *, run_up: int, first: int) -> str:
        width, height = size
        shape = f"({width}/{height}/sar)"  # in the video's pixels, which may not be square
        exact = "bicubic+accurate_rnd+full_chroma_int+full_chroma_inp"
        filters = [
            f"fps={fps}:eof_action=pass:start_time={float(run_up / fps):.6f}",
            f"tpad=stop_mode=clone:stop={math.ceil(fps)}",  # the last frame's length is not always known
            f"trim=start_frame={first - run_up}",
            *([TONE_MAPPING] if self._is_high_range else []),
            f"crop='clip(round(ih*{shape}),1,iw)':'clip(round(iw/{shape}),1,ih)':exact=1",
            f"scale={width}:{height}:in_color_matrix={self._matrix}:flags={exact}",
            "format=gbrap" if self._may_have_alpha else "format=gbrp",  # ffmpeg scales into planes three times as fast
            "format=rgba",
        ]
        return ",".join(filters)

    def _arguments(self, size: Size, fps: Fraction, first: int) -> list[str]:
        run_up = max(0, first - math.ceil(RUN_UP_SECONDS * fps)) if self._is_indexed else 0
        reading = [*FROM_ZERO]
        if self._is_indexed:
            reading.append("-xerror")
        if run_up:
            reading += ["-noaccurate_seek", "-ss", f"{float(run_up / fps):.6f}"]
        if self._decoder:
            reading += ["-c:v", self._decoder]
        filters = self._filters(size, fps, run_up=run_up, first=first)
        writing = [*FIRST_VIDEO, "-vf", filters, "-fps_mode", "passthrough", "-f", "rawvideo", "pipe:1"]
        return [*reading, *input_arguments(self._file), *writing]

    def frames(self, size: Size, fps: Fraction, first: int) -> Generator[Bytes]:
        width, height = size
        frame_bytes = width * height * 4
        with closing(ffmpeg.stream(self._arguments(size, fps, first), frame_bytes)) as pieces:
            for _ in range(first, self.frame_count(fps)):
                try:
                    piece = next(pieces, b"")
                except ffmpeg.Failure:
                    raise self._damaged() from None
                if len(piece) < frame_bytes:
                    raise self._damaged()
                yield np.frombuffer(piece, np.uint8).reshape(height, width, 4)


def _has_alpha(rgba: Bytes) -> bool:
    return bool(rgba[..., 3].min() < 255)
