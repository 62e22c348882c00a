"""Moving curves onto whole numbers. A point may slide along its curve unseen, so the nearest is seldom the best."""

import numpy as np

from metaballs_cli.arrays import Floats
from metaballs_cli.vector.contours import Points
from metaballs_cli.vector.trace import Ring

NEARBY = np.array([across + 1j * down for across in (0, -1, 1) for down in (0, -1, 1)])
ALONG_WEIGHT = 0.15  # of a slide along the curve, against a move across it

# Where a cubic is checked, and the share that each of its four points has in the place there.
_TIMES = np.array([0.15, 0.35, 0.65, 0.85])
_SHARES = np.array([(1 - _TIMES) ** 3, 3 * _TIMES * (1 - _TIMES) ** 2, 3 * _TIMES**2 * (1 - _TIMES), _TIMES**3])
_SLOPE_SHARES = np.array([(1 - _TIMES) ** 2, 2 * _TIMES * (1 - _TIMES), _TIMES**2])


def _turned_back(headings: Points) -> Points:
    """What to multiply a move by, so that its real part lies along a heading and its imaginary part across."""
    turns: Points = np.exp(-1j * np.angle(headings))
    return turns


def _stray(moves: Points) -> Floats:
    strays: Floats = moves.imag**2 + (ALONG_WEIGHT * moves.real) ** 2
    return strays


def _joints(ring: Ring) -> Points:
    """Where each cubic starts. A corner cannot slide, since it must suit the heading on both of its sides."""
    starts = ring[:, :1]
    places = np.round(starts) + NEARBY
    leaving = _turned_back(ring[:, 1:2] - starts)
    arriving = _turned_back(starts - np.roll(ring[:, 2:3], 1))
    strays = _stray((places - starts) * leaving) + _stray((places - starts) * arriving)
    joints: Points = np.round(starts[:, 0]) + NEARBY[strays.argmin(axis=1)]
    return joints


def snapped(ring: Ring) -> Ring:
    """The joints go first, and then each pair of controls goes where it best makes up for them."""
    whole = np.round(ring)
    whole[:, 0] = _joints(ring)
    whole[:, 3] = np.roll(whole[:, 0], -1)
    first, second = (moves.ravel() for moves in np.meshgrid(NEARBY, NEARBY))
    nudges = np.outer(first, _SHARES[1]) + np.outer(second, _SHARES[2])  # shaped (pairs, times)
    missed = np.einsum("cp,pt->ct", whole - ring, _SHARES)
    turns = _turned_back(np.einsum("cp,pt->ct", np.diff(ring), _SLOPE_SHARES))
    best = _stray((missed[:, None] + nudges) * turns[:, None]).sum(axis=2).argmin(axis=1)
    whole[:, 1] += first[best]
    whole[:, 2] += second[best]
    return whole
