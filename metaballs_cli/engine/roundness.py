"""How tall lit blobs stand. Their surface is `roundness * sqrt(log(height / edge))`, in shorter sides.

The logarithm of a pile of balls is nearly a parabola, however many there are, and the root of a parabola is a dome.
"""

from metaballs_cli.engine.layout import Layout

OF_RADIUS = 0.56  # with which a lone ball is nearly a hemisphere
POSE_RADIUS = 0.15  # balls that share the picture with a pose are rounded as if they were at most this large
LEAST_RADIUS = 1e-3


def ball_roundness(layout: Layout) -> float:
    radius = POSE_RADIUS
    if layout.groups:
        total = sum(spec.radius.mean / spec.stretch.mean * len(members) for spec, members in layout.groups)
        radius = total / len(layout.balls)
    largest = POSE_RADIUS if layout.poses else 1
    return OF_RADIUS * max(min(radius, largest), LEAST_RADIUS)


def roundness(layout: Layout, frame: int) -> float:
    return ball_roundness(layout)
