"""How tall lit blobs stand. Their surface is `roundness * sqrt(log(height / edge))`, in shorter sides.

The logarithm of a pile of balls is nearly a parabola, however many there are, and the root of a parabola is a dome.
"""

from metaballs_cli.arrays import smoothstep
from metaballs_cli.engine.layout import Layout
from metaballs_cli.scene.storyboard import Figure

OF_RADIUS = 0.56  # with which a lone ball is nearly a hemisphere
POSE_RADIUS = 0.15  # balls that share the picture with a pose are rounded as if they were at most this large
OF_TALLEST = 0.8  # of a pose's height, which keeps its levels within five times the edge's
LEAST_RADIUS = 1e-3


def ball_roundness(layout: Layout) -> float:
    radius = POSE_RADIUS
    if layout.groups:
        total = sum(spec.radius.mean / spec.stretch.mean * len(members) for spec, members in layout.groups)
        radius = total / len(layout.balls)
    largest = POSE_RADIUS if layout.poses else 1
    return OF_RADIUS * max(min(radius, largest), LEAST_RADIUS)


def pose_roundness(layout: Layout, figure: Figure) -> float:
    """A pose shares the surface with the balls, so it takes theirs, unless it is too tall for that."""
    if figure is None or layout.poses is None:
        return ball_roundness(layout)
    return max(ball_roundness(layout), OF_TALLEST * layout.poses.shape(figure).tallest)


def roundness(layout: Layout, frame: int) -> float:
    if layout.poses is None:
        return ball_roundness(layout)
    position = layout.scene.storyboard.at(frame)
    before = pose_roundness(layout, position.before)
    if not position.is_morph:
        return before
    return before + (pose_roundness(layout, position.after) - before) * float(smoothstep(0, 1, position.share))
