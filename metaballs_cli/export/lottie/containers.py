"""The three files that hold a Lottie animation."""

import json
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from fractions import Fraction

from metaballs_cli.export.formats import TELEGRAM
from metaballs_cli.export.job import FOR_EVER, Job, Writer
from metaballs_cli.export.lottie.document import document
from metaballs_cli.export.ownership import APP
from metaballs_cli.export.record import DOTLOTTIE_ANIMATION

GZIP_WINDOW = zlib.MAX_WBITS + 16  # asks zlib for gzip's header, which it writes without a time
ZIP_UNIX = 3  # the system that made an entry, which would otherwise follow the one that we run on
ZIP_READABLE = 0o644 << 16


def _write_json(job: Job) -> None:
    if job.plays != FOR_EVER:
        job.notes.append("a Lottie's player decides whether it loops: turn that off there")
    job.outlet.write(document(job, fps=job.clip.fps))


def _manifest(plays: int) -> bytes:
    """Version 1, which every player reads, and the only one that can count plays. A number counts repeats."""
    loop: bool | int = plays == FOR_EVER
    if plays > 1:
        loop = plays - 1
    animation = {"id": DOTLOTTIE_ANIMATION.stem, "autoplay": True, "loop": loop}
    manifest = {"version": "1.0", "generator": APP, "animations": [animation]}
    return json.dumps(manifest, separators=(",", ":")).encode()


def _add(archive: zipfile.ZipFile, name: str, pieces: Iterable[bytes]) -> None:
    entry = zipfile.ZipInfo(name)  # dated 1980, so that the bytes repeat
    entry.compress_type = zipfile.ZIP_DEFLATED
    entry.create_system = ZIP_UNIX
    entry.external_attr = ZIP_READABLE
    with archive.open(entry, "w") as stream:
        stream.writelines(pieces)


def _write_dotlottie(job: Job) -> None:
    with zipfile.ZipFile(job.outlet.path, "w") as archive:
        _add(archive, "manifest.json", [_manifest(job.plays)])
        _add(archive, str(DOTLOTTIE_ANIMATION), document(job, fps=job.clip.fps))


def _gzipped(pieces: Iterable[bytes]) -> Iterator[bytes]:
    compressor = zlib.compressobj(zlib.Z_BEST_COMPRESSION, wbits=GZIP_WINDOW, strategy=zlib.Z_FILTERED)  # suits digits
    yield from map(compressor.compress, pieces)
    yield compressor.flush()


def _write_sticker(job: Job) -> None:
    job.outlet.write(_gzipped(document(job, fps=Fraction(TELEGRAM.fps), marks={"tgs": 1})))


JSON = Writer(_write_json)
DOTLOTTIE = Writer(_write_dotlottie)
STICKER = Writer(_write_sticker)
