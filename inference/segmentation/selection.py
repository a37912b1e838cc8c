"""Choosing, among rival axes, the most believable set. The number 46 plays no part."""

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.sparse import coo_array
from scipy.spatial import KDTree

from inference.arrays import Bools, Floats, Indices
from inference.geometry import lengths
from inference.stain import Stain

# In chromosome widths:
NEAR = 0.4  # points of two axes this close lie on the same stain
LONGEST_CROSSING = 2.6

MOST_SHARED = 0.55
DENSE = 4


def rivals(axes: Floats, width: float) -> Bools:
    """Which pairs of axes run together for longer than two chromosomes can: only one of each pair is real."""
    if not len(axes):
        return np.zeros((0, 0), bool)
    steps = np.diff(axes, axis=1)
    fractions = (np.arange(DENSE, dtype=np.float32)[:, None] + 0.5) / DENSE
    points = (axes[:, :-1, None] + steps[:, :, None] * fractions).reshape(len(axes), -1, 2)
    count = points.shape[1]
    probes = points[:, DENSE // 2 :: DENSE]
    close = KDTree(probes.reshape(-1, 2)).sparse_distance_matrix(
        KDTree(points.reshape(-1, 2)), NEAR * width, output_type="ndarray"
    )
    touched = np.zeros((*probes.shape[:2], len(axes)), bool)
    touched.reshape(-1, len(axes))[close["i"], close["j"] // count] = True
    share = touched.mean(axis=1)
    run = share * lengths(axes)[:, None] / width
    clash = (share > MOST_SHARED) | (run > LONGEST_CROSSING)
    np.fill_diagonal(clash, False)
    either: Bools = clash | clash.T
    return either


def apart(axes: Floats, others: Floats, stain: Stain) -> Bools:
    """Which axes run for a small marker's length or more over stain that none of the others covers."""
    gaps, _ = KDTree(others.reshape(-1, 2)).query(axes)
    x, y = np.clip(axes, 0, np.array(stain.density.shape[::-1]) - 1).round().astype(int).transpose(2, 0, 1)
    own = (gaps > stain.width / 2) & (stain.density[y, x] > 0.5)
    return np.asarray(own.mean(axis=1) * lengths(axes) > 0.6 * stain.width)


def best_set(gains: Floats, axes: Floats, width: float) -> Indices:
    """The indices with the greatest total gain among which no two axes are rivals."""
    worthwhile = np.flatnonzero(gains > 0)
    pairs = np.argwhere(np.triu(rivals(axes[worthwhile], width)))
    if not len(pairs):
        return worthwhile
    shape = len(pairs), len(worthwhile)
    members = coo_array((np.ones(pairs.size), (np.arange(pairs.size) // 2, pairs.ravel())), shape)
    solution = milp(
        -gains[worthwhile],
        integrality=np.ones(len(worthwhile)),
        bounds=Bounds(0, 1),
        constraints=LinearConstraint(members, ub=1),
        options={"node_limit": 200},
    )
    return worthwhile[np.flatnonzero(solution.x > 0.5)]
