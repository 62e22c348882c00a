"""A video's sound. Its stretch is decoded to bare samples first, so nothing else of the user's file can get in."""

from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from metaballs_cli import ffmpeg
from metaballs_cli.assets.sound import input_arguments
from metaballs_cli.export.formats import SoundCodec
from metaballs_cli.process import PIPE_BYTES
from metaballs_cli.scene.model import Scene

RATE = 48_000  # what video uses, and the only rate of Opus
CHANNELS = 2
SAMPLE_BYTES = 2 * CHANNELS
BARE = ["-f", "s16le", "-ar", str(RATE), "-ac", str(CHANNELS)]
TO_STEREO = "aformat=channel_layouts=mono|stereo,pan=stereo|FL=FL+FC|FR=FR+FC"  # by itself, ffmpeg makes mono quieter
PART_BITS_A_SECOND = 320_000  # `join` encodes a part's sound again, so the first time should lose little
LEAST_BITS_A_SECOND = 32_000
SHARE_OF_CAP = 0.25  # the most of --max-size that the sound takes, while it can be squeezed


class Track(NamedTuple):
    """A file of bare samples, and how it is to be encoded."""

    file: Path
    codec: SoundCodec

    def input_arguments(self) -> list[str]:
        return [*BARE, "-i", ffmpeg.address(self.file)]

    def output_arguments(self) -> list[str]:
        """It is ffmpeg's third input, after the picture and the record."""
        rate = [] if self.codec.lossless else ["-b:a", str(self.codec.bits_a_second)]
        return ["-map", "2:a", "-c:a", self.codec.encoder, *rate, *self.codec.options, "-flags:a", "+bitexact"]

    @property
    def expected_bytes(self) -> int:
        seconds = self.file.stat().st_size / SAMPLE_BYTES / RATE
        return round(seconds * self.codec.bits_a_second / 8)


def samples_of(span: range, fps: Fraction) -> range:
    """Rounded on the running total, so that the stretches of neighbouring ranges meet exactly."""
    return range(round(span.start * RATE / fps), round(span.stop * RATE / fps))


def _stretches(scene: Scene, span: range) -> list[range]:
    """Of the file's samples. There are two where a rotated loop comes round to its beginning."""
    wanted = samples_of(span, scene.fps)
    skipped = round(scene.audio_start * RATE)
    turned = samples_of(range(scene.start_frame), scene.fps).stop
    whole = samples_of(range(scene.frames), scene.fps).stop
    start = wanted.start + turned
    stop = wanted.stop + turned
    if scene.loop:
        stretches = [range(start, min(stop, whole)), range(max(start - whole, 0), stop - whole)]
    else:
        stretches = [range(start, stop)]
    return [range(stretch.start + skipped, stretch.stop + skipped) for stretch in stretches if stretch]


def append_samples(source: list[str], stretch: range, file: Path, *, filters: str) -> None:
    """Adds exactly that stretch of ffmpeg's input to the file, with silence for whatever the input lacks."""
    # Counting from the start is exact, and seeking is not.
    cut = f"{filters},atrim=start_sample={stretch.start}:end_sample={stretch.stop}"
    arguments = ["-fflags", "-discardcorrupt", *source, "-map", "0:a:0", "-af", cut, *BARE, "pipe:1"]
    with file.open("ab") as samples:
        end = samples.tell() + len(stretch) * SAMPLE_BYTES
        samples.writelines(ffmpeg.stream(arguments, PIPE_BYTES))
        samples.truncate(end)


def _suited(codec: SoundCodec, scene: Scene, span: range, *, is_piece: bool) -> SoundCodec:
    if codec.lossless:
        return codec
    if is_piece:
        return codec._replace(bits_a_second=PART_BITS_A_SECOND)
    if scene.max_size:
        affordable = round(scene.max_size * SHARE_OF_CAP * 8 * scene.fps / len(span))
        return codec._replace(bits_a_second=min(codec.bits_a_second, max(affordable, LEAST_BITS_A_SECOND)))
    return codec


def track_of(scene: Scene, span: range, codec: SoundCodec, folder: Path, *, is_piece: bool) -> Track | None:
    """The sound of these frames of the output, if the scene has any."""
    if scene.audio is None:
        return None
    file = folder / "sound.raw"
    file.touch()
    # As in the analysis, timestamps place the sound, so a late start or a lost packet shifts nothing.
    resampled = f"aresample={RATE}:async=1:first_pts=0:rematrix_maxval=1,{TO_STEREO}"
    for stretch in _stretches(scene, span):
        append_samples(input_arguments(scene.audio), stretch, file, filters=resampled)
    return Track(file, _suited(codec, scene, span, is_piece=is_piece))
