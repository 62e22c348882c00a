"""Reading a user's sound file with ffmpeg, which is allowed to open nothing else."""

from collections.abc import Generator
from pathlib import Path

from metaballs_cli import ffmpeg
from metaballs_cli.invalid import Invalid

LONGEST_HOURS = 4
LONGEST_SECONDS = LONGEST_HOURS * 3600
SAMPLE_RATE = 24_000  # enough for cymbals
SAMPLE_BYTES = 4
MOST_UNREADABLE = 0.05  # of the packets. Many good MP3s have a bad one or two, beside their tags

# The containers that hold their own sound. Playlists, manifests and scripts, which name other files, are not here.
CONTAINERS = (
    "aac,ac3,ac4,aiff,amr,amrnb,amrwb,ape,asf,au,avi,caf,dsf,dss,dts,dtshd,dv,eac3,flac,flv,gsm,iff,ircam,loas,"
    "matroska,mlp,mov,mp3,mpc,mpc8,mpeg,mpegts,mxf,nistsphere,nut,ogg,oma,qcp,qoa,rm,shn,sox,tak,truehd,tta,voc,"
    "w64,wav,wtv,wv,xwma"
)


def input_arguments(file: Path) -> list[str]:
    """The flags that make the file one input of ffmpeg. They end with `-i` and its name."""
    return ["-protocol_whitelist", "file", "-format_whitelist", CONTAINERS, "-i", ffmpeg.address(file)]


def _output_arguments(*, seconds: float) -> list[str]:
    # Padding by the timestamps keeps a late start, or a lost packet, from shifting all that follows.
    resampled = f"aresample={SAMPLE_RATE}:async=1:first_pts=0:filter_size=8"
    in_large_packets = f"asetnsamples=n={SAMPLE_RATE}:p=0"  # ffmpeg spends more on passing small ones than on decoding
    filters = f"{resampled},{in_large_packets}"
    return ["-map", "0:a:0", "-af", filters, "-ac", "1", "-t", str(seconds), "-f", "f32le", "pipe:1"]


def _too_long(file: Path) -> Invalid:
    return Invalid(f"{file} is over the limit of {LONGEST_HOURS} hours; cut out the part that you need")


def _goes_past_the_limit(file: Path) -> bool:
    """Skims the packets, which is far quicker than decoding. A seek past the end can find sound that is not there."""
    one_packet = ["-map", "0:a:0", "-c", "copy", "-frames:a", "1", "-f", "data", "pipe:1"]
    try:
        return bool(ffmpeg.run([*input_arguments(file), "-ss", str(LONGEST_SECONDS), *one_packet]))
    except ffmpeg.Failure:  # decoding will say what is wrong
        return False


def _problem(file: Path, failure: ffmpeg.Failure) -> Invalid:
    log = str(failure)
    if "matches no streams" in log:
        return Invalid(f"{file} has no sound in it")
    if "not on whitelist" in log:
        return Invalid(f"{file} is not a sound or video file; a playlist is not followed, so name the track itself")
    if "Permission denied" in log:
        return Invalid(f"cannot read {file}: Permission denied")
    return Invalid(f"{file} is damaged, or is not a sound or video file")


def decoded(file: Path, *, piece_samples: int) -> Generator[bytes]:
    """The file's first sound as mono 32-bit floats, a piece at a time, without its encoder's delay."""
    if _goes_past_the_limit(file):
        raise _too_long(file)
    # A recorder that never wrote the length leaves a short last packet, which is good sound.
    tolerance = ["-fflags", "-discardcorrupt", "-max_error_rate", str(MOST_UNREADABLE)]
    arguments = [*tolerance, *input_arguments(file), *_output_arguments(seconds=LONGEST_SECONDS + 1)]
    samples = 0
    try:
        for piece in ffmpeg.stream(arguments, piece_samples * SAMPLE_BYTES):
            samples += len(piece) // SAMPLE_BYTES
            yield piece
    except ffmpeg.Failure as failure:
        raise _problem(file, failure) from None
    if samples > LONGEST_SECONDS * SAMPLE_RATE:
        raise _too_long(file)
    if not samples:
        raise Invalid(f"{file} has no sound in it")
