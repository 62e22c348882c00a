"""Running ffmpeg: it never inherits our input, never outlives us, and never fails in silence."""

import contextlib
import os
import re
import signal
import subprocess
import tempfile
from collections.abc import Generator, Iterable, Sequence
from pathlib import Path
from typing import IO

lazy import imageio_ffmpeg

from metaballs_cli.errors import RenderError
from metaballs_cli.process import widen
from metaballs_cli.signals import uninterrupted

ADVICE = "Install ffmpeg and put it on PATH, or set IMAGEIO_FFMPEG_EXE to it. GIF, WebP and PNG work without it."
# How much of the end of ffmpeg's log an error shows.
LOG_BYTES = 1500
LOG_LINES = 8
ASKED_TO_STOP = 255  # its status after a signal that it can catch, and after a few errors, which it logs


class Failure(RenderError):
    """ffmpeg started, and did not finish its work."""


def executable() -> str:
    try:
        return str(imageio_ffmpeg.get_ffmpeg_exe())
    except RuntimeError:
        raise RenderError(f"video needs ffmpeg, and none was found. {ADVICE}") from None


def address(path: Path) -> str:
    """A file's name in the form that ffmpeg cannot take for an option or a protocol."""
    return f"file:{path.absolute()}"


def metadata_input(record: str, folder: Path) -> list[str]:
    """A second input that holds the record as a comment. A file has no length limit, as a command line does."""
    file = folder / "metadata.txt"
    text = ";FFMETADATA1\n"
    if record:
        escaped = re.sub(r"([=;#\\])", r"\\\1", record)
        text += f"comment={escaped}\n"
    file.write_text(text, encoding="ascii")
    return ["-f", "ffmetadata", "-i", address(file)]


def _start(program: str, arguments: Sequence[str], printed: IO[bytes] | int, log: IO[bytes]) -> subprocess.Popen[bytes]:
    whole_frames_only = ["-fflags", "+discardcorrupt"]  # or a file that is cut inside its last frame passes for whole
    command = [program, "-hide_banner", "-nostdin", "-v", "error", "-y", *whole_frames_only, *arguments]
    try:
        return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=printed, stderr=log)
    except OSError as error:
        raise RenderError(f"cannot run ffmpeg at {program}: {error.strerror}. {ADVICE}") from None


def _feed(pipe: IO[bytes], pieces: Iterable[memoryview]) -> bool:
    """Whether ffmpeg took everything."""
    widen(pipe)
    for piece in pieces:
        try:
            pipe.write(piece)
            pipe.flush()
        except OSError:
            return False
    return True


def _stop(process: subprocess.Popen[bytes]) -> None:
    with uninterrupted():
        process.kill()
        process.wait()
        for pipe in (process.stdin, process.stdout):
            if pipe:
                with contextlib.suppress(OSError):
                    pipe.close()


def _last_lines(log: IO[bytes]) -> str:
    length = log.seek(0, os.SEEK_END)
    log.seek(max(0, length - LOG_BYTES))
    lines = log.read().decode(errors="replace").splitlines()
    return "".join(f"\n  {line}" for line in lines[-LOG_LINES:])


def _check_not_killed(process: subprocess.Popen[bytes], log: IO[bytes]) -> None:
    """This is no `Failure`, since callers take that to mean that the file being read is damaged."""
    if process.returncode < 0:
        number = -process.returncode
        cause = ", perhaps for lack of memory" if number == signal.SIGKILL else ""
        raise RenderError(f"ffmpeg was ended by signal {number} ({signal.strsignal(number)}){cause}{_last_lines(log)}")
    if process.returncode == ASKED_TO_STOP and not _last_lines(log):
        raise RenderError("ffmpeg was told to stop by another program")


def _check_status(process: subprocess.Popen[bytes], log: IO[bytes]) -> None:
    _check_not_killed(process, log)
    if process.returncode:
        raise Failure(f"ffmpeg failed with status {process.returncode}{_last_lines(log)}")


def run(arguments: Sequence[str], pieces: Iterable[memoryview] = ()) -> bytes:
    """What ffmpeg prints, given `pieces` as its input."""
    program = executable()
    process = None
    with tempfile.TemporaryFile() as printed, tempfile.TemporaryFile() as log:
        try:
            with uninterrupted():
                process = _start(program, arguments, printed=printed, log=log)
            took_everything = process.stdin is not None and _feed(process.stdin, pieces)
            process.communicate()
        finally:
            if process and process.returncode is None:
                _stop(process)
        _check_status(process, log)
        if not took_everything:
            raise Failure(f"ffmpeg stopped before the last frame{_last_lines(log)}")
        printed.seek(0)
        return printed.read()


def describe(input_arguments: Sequence[str]) -> str:
    """What ffmpeg says of an input: its streams, or why it cannot be read."""
    program = executable()
    process = None
    with tempfile.TemporaryFile() as log:
        try:
            with uninterrupted():
                process = _start(program, ["-v", "info", *input_arguments], printed=subprocess.DEVNULL, log=log)
            process.communicate()
        finally:
            if process and process.returncode is None:
                _stop(process)
        _check_not_killed(process, log)
        log.seek(0)
        return log.read().decode(errors="replace")


def stream(arguments: Sequence[str], piece_bytes: int, *, strict: bool = False) -> Generator[bytes]:
    """What ffmpeg prints, as it comes. Only the last piece may be short. Closing the generator stops ffmpeg.

    With `strict`, an error that ffmpeg carried on from is a failure too.
    """
    program = executable()
    process = None
    with tempfile.TemporaryFile() as log:
        try:
            with uninterrupted():
                process = _start(program, arguments, printed=subprocess.PIPE, log=log)
            if process.stdout:
                widen(process.stdout)
                while piece := process.stdout.read(piece_bytes):
                    yield piece
            process.communicate()
        finally:
            if process and process.returncode is None:
                _stop(process)
        _check_status(process, log)
        if strict and (complaints := _last_lines(log)):
            raise Failure(f"ffmpeg found errors{complaints}")
