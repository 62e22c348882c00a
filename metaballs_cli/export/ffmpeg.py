"""Running ffmpeg: it never inherits our input, never outlives us, and never fails in silence."""

import contextlib
import os
import re
import subprocess
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

from metaballs_cli.errors import RenderError
from metaballs_cli.signals import uninterrupted

ADVICE = "Install ffmpeg and put it on PATH, or set IMAGEIO_FFMPEG_EXE to it. GIF, WebP and PNG work without it."
PIPE_BYTES = 1 << 20


def executable() -> str:
    import imageio_ffmpeg

    try:
        return str(imageio_ffmpeg.get_ffmpeg_exe())
    except RuntimeError:
        raise RenderError(f"video needs ffmpeg, and none was found. {ADVICE}") from None


def address(path: Path) -> str:
    """A file's name in the form that ffmpeg cannot take for an option or a protocol."""
    return f"file:{path.absolute()}"


def metadata_arguments(record: str, folder: Path) -> list[str]:
    """A second input that holds the record as a comment. A file has no length limit, as a command line does."""
    file = folder / "metadata.txt"
    escaped = re.sub(r"([=;#\\])", r"\\\1", record)
    file.write_text(";FFMETADATA1\n" + (f"comment={escaped}\n" if record else ""), encoding="ascii")
    return ["-f", "ffmetadata", "-i", address(file), "-map", "0:v", "-map_metadata", "1"]


def _feed(process: subprocess.Popen[bytes], pieces: Iterable[memoryview]) -> bool:
    """Whether ffmpeg took everything."""
    assert process.stdin
    with contextlib.suppress(ImportError, AttributeError, OSError):  # a wider pipe is only faster
        import fcntl

        fcntl.fcntl(process.stdin, fcntl.F_SETPIPE_SZ, PIPE_BYTES)
    for piece in pieces:
        try:
            process.stdin.write(piece)
            process.stdin.flush()
        except OSError:
            return False
    return True


def run(arguments: Sequence[str], pieces: Iterable[memoryview] = ()) -> bytes:
    """What ffmpeg prints, given `pieces` as its input."""
    whole_frames_only = ["-fflags", "+discardcorrupt"]  # or a file that is cut inside its last frame passes for whole
    command = [executable(), "-hide_banner", "-nostdin", "-v", "error", "-y", *whole_frames_only, *arguments]
    process = None
    with tempfile.TemporaryFile() as printed, tempfile.TemporaryFile() as log:
        try:
            with uninterrupted():
                try:
                    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=printed, stderr=log)
                except OSError as error:
                    raise RenderError(f"cannot run ffmpeg at {command[0]}: {error.strerror}. {ADVICE}") from None
            complete = _feed(process, pieces)
            process.communicate()
        finally:
            if process and process.returncode is None:
                with uninterrupted():
                    process.kill()
                    process.wait()
                    with contextlib.suppress(OSError):
                        process.stdin and process.stdin.close()
        if process.returncode or not complete:
            log.seek(max(0, log.seek(0, os.SEEK_END) - 1500))
            last_lines = "".join(f"\n  {line}" for line in log.read().decode(errors="replace").splitlines()[-8:])
            how = f"failed with status {process.returncode}" if process.returncode else "stopped before the last frame"
            raise RenderError(f"ffmpeg {how}{last_lines}")
        printed.seek(0)
        return printed.read()
