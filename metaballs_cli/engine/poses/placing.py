"""Where each pose stands. Words in the same place share one type size and one baseline."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from metaballs_cli.arrays import Floats
from metaballs_cli.assets.artwork import Artwork, Extent
from metaballs_cli.engine.poses.shape import Shape
from metaballs_cli.engine.recent import recent
from metaballs_cli.engine.stage import Stage
from metaballs_cli.scene.artwork import artwork_of
from metaballs_cli.scene.model import Scene
from metaballs_cli.scene.poses import Pose

DEFAULT_PLACE = (0.12, 0.2, 0.76, 0.6)  # of the stage
SHAPES_KEPT = 4  # two that flow into each other, and their neighbours for the threads that are ahead or behind


class Room(NamedTuple):
    """The box that a pose is fitted in, in shorter sides of the picture."""

    middle: Floats
    width: float
    height: float


def _room(pose: Pose, scene: Scene) -> Room:
    corner, size = np.reshape(pose.place or DEFAULT_PLACE, (2, 2))
    if not pose.place:
        stage = Stage.of(scene)
        corner = stage.to_picture(corner)
        size = stage.shares * size
    width, height = size * scene.sides
    return Room((corner + size / 2) * scene.sides, width, height)


def _fitted(extents: list[Extent], room: Room) -> list[Extent]:
    """At one scale and on one line, each centred across."""
    top = min(extent.top for extent in extents)
    bottom = max(extent.bottom for extent in extents)
    scale = min(room.width / max(extent.width for extent in extents), room.height / (bottom - top))
    x, y = room.middle
    origin = y - scale * (top + bottom) / 2
    return [
        Extent(
            left=x - scale * extent.width / 2,
            top=origin + scale * extent.top,
            right=x + scale * extent.width / 2,
            bottom=origin + scale * extent.bottom,
        )
        for extent in extents
    ]


class Poses:
    """Making one reads every pose, so that a fault is found before frame 0. Only a few are kept."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._artwork = recent(self._read, SHAPES_KEPT)
        self.shape = recent(self._shape, SHAPES_KEPT)
        notes: list[str] = []
        alike: dict[object, dict[int, Extent]] = defaultdict(dict)
        for index, pose in enumerate(scene.poses):
            artwork = self._artwork(index)
            notes += artwork.notes
            alike[index if pose.shape else pose.place][index] = artwork.extent
        self.notes = tuple(dict.fromkeys(notes))
        self._placed: dict[int, Extent] = {}
        for extents in alike.values():
            room = _room(scene.poses[min(extents)], scene)
            self._placed |= zip(extents, _fitted(list(extents.values()), room), strict=True)

    def _read(self, index: int) -> Artwork:
        room = _room(self._scene.poses[index], self._scene)
        return artwork_of(self._scene, index, aspect=room.width / room.height)

    def _shape(self, index: int) -> Shape:
        return Shape(self._artwork(index), self._placed[index], self._scene)
