"""A run of frames as Lottie's shape layers. Every keyframe holds, so a time between frames shows the earlier one."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from metaballs_cli.export.lottie.runs import Key, Painted, slots_of, through_time
from metaballs_cli.scene.color import BLACK, Color
from metaballs_cli.vector.drawing import FULL_ALPHA

PERCENT = 100
COLOR_BIAS = 0.25  # levels; some players round a channel, and others drop its fraction

FILL = '"ty":"fl","r":2'  # by the even-odd rule
STROKE = '"ty":"st","lc":1,"lj":2'  # butt caps, so that an empty slot leaves no dot; round joins
NO_TRANSFORM = '{"ty":"tr","o":{"a":0,"k":100}}'
IS_MATTE = '"td":1,'
OUTSIDE_MATTE = '"tt":2,'  # shows where the layer before it is clear


def _channels(color: Color) -> str:
    shares = [min(1, (level + COLOR_BIAS) / FULL_ALPHA) for level in color[:3]]
    return "[{:g},{:g},{:g},1]".format(*(round(share, 3) for share in shares))


def _animated(times: Sequence[int], values: Sequence[str]) -> str:
    """A property with a keyframe for each change. The values are JSON."""
    keyframes = []
    previous = None
    for time, value in zip(times, values, strict=True):
        if value != previous:
            listed = value if value.startswith("[") else f"[{value}]"
            keyframes.append(f'{{"t":{time},"h":1,"s":{listed}}}')
        previous = value
    if len(keyframes) == 1:
        return f'{{"a":0,"k":{values[0]}}}'
    return f'{{"a":1,"k":[{",".join(keyframes)}]}}'


class Run(NamedTuple):
    keys: Sequence[Key]
    times: Sequence[int]  # of the keys, in the file's frames
    stop: int
    is_last: bool
    unit: float  # pixels of the scene in one unit of the paths
    scale: int

    def _group(self, shape: Sequence[Painted], paint: str) -> str:
        items = []
        for slot in slots_of(shape):
            count = max(len(path.vertices) for path in slot)
            if count:
                paths = _animated(self.times, [path.padded(count).as_json() for path in slot])
                items.append(f'{{"ty":"sh","ks":{paths}}}')
        color = _animated(self.times, [_channels(painted.color) for painted in shape])
        opacity = _animated(self.times, [f"{PERCENT * painted.color.alpha / FULL_ALPHA:.3g}" for painted in shape])
        items.append(f'{{{paint},"o":{opacity},"c":{color}}}')
        return f'{{"ty":"gr","it":[{",".join(items)},{NO_TRANSFORM}]}}'

    def _groups(self, shapes: Sequence[Sequence[Painted]], paint: str) -> list[str]:
        """From the top down, as Lottie lists them."""
        showing = [shape for shape in shapes if any(painted.slots and painted.color.alpha for painted in shape)]
        return [self._group(shape, paint) for shape in reversed(showing)]

    def _layer(self, groups: Sequence[str], role: str = "") -> str:
        start = self.times[0]
        if self.is_last:  # rlottie plays the frame at which the animation ends, which must not be empty
            stop = self.stop + 1
            opacity = _animated([start], [str(PERCENT)])
        else:  # and it draws a layer on the frame at which the layer ends
            stop = self.stop
            opacity = _animated([start, stop], [str(PERCENT), "0"])
        percent = f"{PERCENT * self.unit * self.scale:g}"
        transform = f'{{"s":{{"a":0,"k":[{percent},{percent},100]}},"o":{opacity}}}'
        return f'{{"ty":4,{role}"ip":{start},"op":{stop},"st":0,"ks":{transform},"shapes":[{",".join(groups)}]}}'

    def layers(self) -> Iterator[str]:
        """From the top down."""
        width = _animated(self.times, [f"{key.line_width / self.unit:.4g}" for key in self.keys])
        stroke = f'{STROKE},"w":{width}'
        line_shapes = through_time(key.lines for key in self.keys)
        lines = self._groups(line_shapes, stroke)
        fills = self._groups(through_time(key.fills for key in self.keys), FILL)
        cuts = self._groups([list(map(_as_cut, shape)) for shape in line_shapes], stroke) if fills else []
        if not cuts:
            yield self._layer([*lines, *fills])
            return
        if lines:
            yield self._layer(lines)
        matte = 2 * self.times[0] + 1  # lottie-web's canvas finds a matte by number, one below its layer's
        yield self._layer(cuts, f'"ind":{matte},{IS_MATTE}')
        yield self._layer(fills, f'"ind":{matte + 1},{OUTSIDE_MATTE}')


def _as_cut(line: Painted) -> Painted:
    """A line that is not opaque takes the place of what is under it."""
    if line.color.alpha == FULL_ALPHA:
        return Painted()
    return line._replace(color=BLACK)
