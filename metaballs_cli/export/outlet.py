"""Safe writing. Files are made in a hidden folder beside the target, and moved into place once all are whole."""

import errno
import os
import shutil
import tempfile
import weakref
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO

from metaballs_cli.errors import InputError, ReaderLeft, RenderError
from metaballs_cli.signals import uninterrupted

STDOUT = "-"
COPY_BYTES = 1 << 20
OWNER_ONLY = 0o700
UNCHANGED = -1  # an owner or a group, to `chown`
STDOUT_DESCRIPTOR = 1
DESCRIPTOR_NAMES = ("/dev/stdout", "/dev/fd/", "/proc/self/fd/")
# How the names of this process's hidden folders begin. A process number would repeat among machines that share a disk.
SCRATCH_PREFIX = f".metaballs-{os.urandom(6).hex()}"

type Send = Callable[[memoryview], int]  # writes some of the bytes to a pipe or stream, and says how many


def is_pipe(output: str) -> bool:
    """Whether the output is a pipe or device, which is written directly and never replaced."""
    if output == STDOUT or os.path.abspath(output).startswith(DESCRIPTOR_NAMES):
        return True
    return os.path.exists(output) and not (os.path.isfile(output) or os.path.isdir(output))


def _file_id(file: Path) -> tuple[int, int]:
    """The same for every name and link of one file."""
    status = file.stat()
    return status.st_dev, status.st_ino


def refuse_inputs(targets: Iterable[Path], inputs: Iterable[Path]) -> None:
    protected = {_file_id(file) for file in inputs if os.path.isfile(file)}
    if not protected:
        return
    for target in targets:
        if os.path.isfile(target) and _file_id(target) in protected:
            raise InputError(f"{target} is one of the inputs, and would be replaced; choose another name")


def refuse_unwritable(targets: Iterable[Path]) -> None:
    for target in targets:
        if os.path.isdir(target):
            raise InputError(f"{target} is a folder, and the output needs that name for a file")
        if os.path.exists(target) and not os.access(target, os.W_OK):
            raise InputError(f"{target} is read-only")


def _contents(file: Path) -> Iterator[bytes]:
    with file.open("rb") as stream:
        while piece := stream.read(COPY_BYTES):
            yield piece


def _inherit_access(new: Path, old: Path) -> None:
    """Give a file the owner, mode and access list of the one that it replaces."""
    status = old.stat()
    if hasattr(os, "chown"):
        with suppress(OSError):  # only a member may use a group
            os.chown(new, UNCHANGED, status.st_gid)
        with suppress(OSError):  # only root may give a file away
            os.chown(new, status.st_uid, UNCHANGED)
    with suppress(OSError):  # some disks have no modes
        shutil.copystat(old, new)
    os.utime(new)  # copystat also copied the old time


def _move(ready: Path, target: Path) -> None:
    if target.is_symlink() or is_pipe(str(target)):  # it may lead to another disk
        with writing(str(target)) as outlet:
            outlet.write(_contents(ready))
        return
    if target.exists():
        _inherit_access(ready, target)
    os.replace(ready, target)


class Outlet:
    """Where a writer puts its bytes: `write()` or `path` for the output itself, and `folder` for more files."""

    def __init__(self, target: Path, scratch: Path, pipe: Send | None) -> None:
        self.target = target
        self.scratch = scratch
        self.folder = scratch / "ready"
        self.path = self.folder / target.name
        self.pipe = pipe
        self.streaming = False  # whether `write` goes straight to the pipe
        # The files in `folder`. They are never listed, since a listing can skip names while files leave the folder.
        self.names: Callable[[], Iterable[str]] = lambda: [target.name]
        self.leftovers: list[Path] = []  # removed once the new files are in place
        self.bytes = 0
        self.files = 0

    def write(self, pieces: Iterable[bytes | memoryview]) -> None:
        if self.pipe and self.streaming:
            self.bytes += _send(pieces, self.pipe)
        else:
            with self.path.open("wb") as file:
                file.writelines(pieces)

    def commit(self) -> None:
        """Hand over the finished work: down the pipe, or into its place."""
        if self.pipe:
            if self.path.exists():
                self.bytes += _send(_contents(self.path), self.pipe)
            return
        for name in self.names():
            self.files += 1
            self.bytes += (self.folder / name).stat().st_size
        with uninterrupted():
            for name in self.names():
                target = self.target.parent / name
                try:
                    _move(self.folder / name, target)
                except OSError as error:
                    raise RenderError(f"cannot replace {target}: {error.strerror}. {self._rescue()}") from None
            for leftover in self.leftovers:
                leftover.unlink(missing_ok=True)

    def _rescue(self) -> str:
        """Keep finished work whose place is taken, as it is on Windows while a player has the old file open."""
        kept = self.scratch.with_name(self.scratch.name.removeprefix("."))
        self.folder.chmod(OWNER_ONLY)
        self.folder.rename(kept)
        return f"Is it open in another program? The finished render is kept in {kept}"


def _send(pieces: Iterable[bytes | memoryview], pipe: Send) -> int:
    sent = 0
    for piece in pieces:
        rest = memoryview(piece).cast("B")
        sent += len(rest)
        while rest:
            taken = pipe(rest)
            rest = rest[taken:]
    return sent


def _is_terminal(output: str, pipe: BinaryIO) -> bool:
    """Windows calls every character device a terminal, NUL included."""
    if not pipe.isatty():
        return False
    if output != STDOUT:
        return Path(output).name.upper() != "NUL"
    try:
        os.get_terminal_size(STDOUT_DESCRIPTOR)
    except OSError:
        return False
    return True


def _opened(output: str) -> BinaryIO:
    if output == STDOUT:
        return open(os.dup(STDOUT_DESCRIPTOR), "wb")
    return open(output, "ab")


@contextmanager
def _pipe_to(output: str) -> Iterator[Send]:
    """Nothing is ever buffered in it, so closing cannot block on a stalled reader or fail on a departed one."""
    with _opened(output) as pipe:
        if _is_terminal(output, pipe):
            raise InputError("the output is a terminal; pipe it into a program, or redirect it to a file")
        yield partial(os.write, pipe.fileno())


def _make_scratch(outlet: Outlet, output: str) -> None:
    try:
        outlet.folder.mkdir(parents=True)
        with suppress(OSError):  # some disks have no modes
            outlet.scratch.chmod(OWNER_ONLY)  # the old output may be private
        outlet.path.touch()  # finds a name that is too long now, not after the render
        outlet.path.unlink()
    except OSError as error:
        message = f"cannot write {output}: {error.strerror}"
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise RenderError(message) from None
        raise InputError(message) from None


@contextmanager
def _outlet(output: str, target: Path, pipe: Send | None) -> Iterator[Outlet]:
    scratch = target.parent / f"{SCRATCH_PREFIX}{os.urandom(4).hex()}"
    outlet = Outlet(target, scratch, pipe)
    # A Ctrl-C can land just before the removal is shielded from it. The folder then goes as the program ends.
    remove_scratch = weakref.finalize(outlet, shutil.rmtree, scratch, ignore_errors=True)
    try:
        _make_scratch(outlet, output)
        yield outlet
        outlet.commit()
    finally:
        with uninterrupted():
            remove_scratch()


def remove_abandoned(output: str, scratch_prefix: str) -> None:
    """Remove the hidden folder of a process that was killed while it wrote `output`, a file or a folder of frames."""
    for folder in (Path(output), Path(output).parent, Path(os.path.realpath(output)).parent):
        with suppress(OSError):
            for scratch in list(folder.glob(f"{scratch_prefix}*")):
                shutil.rmtree(scratch, ignore_errors=True)


def _checked_target(output: str, inputs: Iterable[Path]) -> Path:
    """The file that `output` leads to, if it may be replaced."""
    target = Path(os.path.realpath(output))
    refuse_inputs([target], inputs)
    refuse_unwritable([Path(output)])
    return target


@contextmanager
def writing(
    output: str, inputs: Iterable[Path] = (), *, among_many: bool = False, stream: BinaryIO | None = None
) -> Iterator[Outlet]:
    """An outlet whose files replace the real ones only if the block ends well.

    `among_many` says that the output is one file of several in its folder, so that a link there does not move the rest.
    An open `stream` takes the place of the file called `output`.
    """
    if not output or "\0" in output:
        raise InputError("the output needs a file name")
    piped = is_pipe(output) and not among_many
    stand_in = Path(tempfile.gettempdir(), "output")
    try:
        if stream:
            with _outlet(output, stand_in, stream.write) as outlet:
                yield outlet
        elif piped:
            with _pipe_to(output) as pipe, _outlet(output, stand_in, pipe) as outlet:
                yield outlet
        else:
            target = Path(output).absolute() if among_many else _checked_target(output, inputs)
            with _outlet(output, target, pipe=None) as outlet:
                yield outlet
    except OSError as error:
        if piped and error.errno in (errno.EPIPE, errno.EINVAL):  # Windows reports a dead pipe as EINVAL
            raise ReaderLeft(f"the reader of {output} has gone") from None
        raise RenderError(f"cannot write {output}: {error.strerror or error}") from None
