"""Which frames a run is about: `--range` and `--shard`."""

import math
from fractions import Fraction

from metaballs_cli.errors import InputError, shown
from metaballs_cli.invalid import Invalid
from metaballs_cli.scene.model import Scene
from metaballs_cli.scene.origins import Rank
from metaballs_cli.scene.times import written_time
from metaballs_cli.scene.values import to_number, to_whole, without_unit

type End = int | str | None  # a frame, or a time with its unit
type Range = range | slice | tuple[End, End] | int | str

FAR_FRAME = 10**12  # past any clip, so that a wrong number is told the clip's own limits
FORMS = "A:B or one frame, such as 0:100, 3s:4s, 1m:1m30s, 50%: or 150"


def _frame_at(end: object, scene: Scene) -> int:
    """The first frame at or after a time. A bare number is a frame already."""
    seconds = written_time(end)
    if seconds is not None:
        return math.ceil(seconds * scene.fps)
    percent = without_unit(end, "%")
    if percent is not None:
        as_typed = Fraction(str(to_number(percent)))  # 0.1 is a tenth, not the float nearest to it
        return math.ceil(as_typed * scene.output_frames / 100)
    return to_whole(without_unit(end, "f") or end, -FAR_FRAME, FAR_FRAME)


def _ends(given: object) -> list[object]:
    if isinstance(given, range | slice) and given.step in (None, 1):
        return [given.start, given.stop]
    if isinstance(given, str):
        return [end.strip() or None for end in given.split(":")]
    if isinstance(given, list | tuple):
        return list(given)
    return [given]


def _range(given: Range, scene: Scene) -> range:
    try:
        match _ends(given):
            case [only]:
                start = _frame_at(only, scene)
                stop = start + 1
            case [first, last]:
                start = 0 if first is None else _frame_at(first, scene)
                stop = scene.output_frames if last is None else _frame_at(last, scene)
            case _:
                raise Invalid("too many ends")
    except Invalid:
        raise InputError(f"--range: expected {FORMS}; not {shown(given)}") from None
    if not 0 <= start < stop <= scene.output_frames:
        raise InputError(f"--range: needs 0 <= A < B <= {scene.output_frames} (the frames), not {start}:{stop}")
    return range(start, stop)


def _shard(shard: object, scene: Scene) -> range:
    if scene.seed_was_picked:
        raise scene.error("seed", "every shard would pick a different random seed; give them all one number")
    match shard:
        case [int(index), int(count)] if 1 <= index <= count <= scene.output_frames:
            return range((index - 1) * scene.output_frames // count, index * scene.output_frames // count)
        case [index, count]:
            raise InputError(f"--shard: needs 1 <= I <= N <= {scene.output_frames} (the frames), not {index}/{count}")
    raise InputError(f"--shard: expected two numbers, such as (2, 8), not {shown(shard)}")


def span_of(scene: Scene, given: Range | None, shard: tuple[int, int] | None = None) -> range:
    if shard is not None and given is not None:
        raise InputError("--shard: give --range or --shard, not both")
    if shard is not None:
        return _shard(shard, scene)
    if given is not None:
        return _range(given, scene)
    return range(scene.output_frames)


def still_of(scene: Scene, given: Range | None) -> int:
    """The frame that a still shows: the first of the range, or the one that the scene's own file showed."""
    if given is None and scene.origin("start").rank > Rank.STORED:
        return 0
    if given is None and scene.still_at is not None:
        return math.floor(scene.still_at * scene.output_frames)
    if given is None and scene.gathers and scene.start is None:
        return scene.storyboard.first_held_frame
    return span_of(scene, given).start
