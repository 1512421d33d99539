"""Geometric series of matrices, x + M x + M² x + ..., including those that diverge."""

import numpy as np

from tdref.problems.elimination import new_systems, solve
from tdref.problems.graphs import communicating_classes, reaching, within
from tdref.problems.validation import Floats

# Closer to 1 than this, rounding decides which side a radius is on. It counts as 1.
_RADIUS_ROUNDING = 1e-13
TOO_RARE = "episodes end too rarely for an exact answer in double precision: use a smaller gamma"


def geometric_sum(matrix: Floats, terms: Floats) -> Floats:
    """(I − M)⁻¹ x for M ≥ 0 whose series converges. x is one column of terms, or several."""
    sums = _sum_if_convergent(matrix, terms)
    if sums is None:
        raise ValueError(TOO_RARE)
    return sums


def nonnegative_sum(matrix: Floats, terms: Floats) -> Floats:
    """The sum for M ≥ 0 and x ≥ 0, infinite in exactly the entries where it diverges.

    An entry diverges if it leads to a group of states whose radius is 1 or more, and that group
    leads to a term above 0.

    >>> nonnegative_sum(np.diag([0.5, 2, 2]), np.array([1.0, 1.0, 0.0]))
    array([ 2., inf,  0.])
    """
    edges = matrix > 0
    fed = reaching(edges, terms > 0)
    infinite = np.isinf(terms)
    # The radius is at most the greatest row sum, and at most the greatest column sum.
    if all(matrix.sum(axis).max() >= 1 - _RADIUS_ROUNDING for axis in (0, 1)):
        for group in communicating_classes(edges & fed):
            if _perron_root(within(matrix, group)) >= 1 - _RADIUS_ROUNDING:
                infinite |= group
    infinite = reaching(edges, infinite)
    finite = fed & ~infinite
    sums = np.where(infinite, np.inf, 0.0)
    sums[finite] = geometric_sum(within(matrix, finite), terms[finite])
    return sums


def growth_rate(matrix: Floats) -> float:
    """The spectral radius of M ≥ 0: the factor by which Mᵏ grows with each step.

    >>> round(growth_rate(np.array([[0.0, 8.0], [2.0, 0.0]])), 9)
    4.0
    """
    groups = communicating_classes(matrix > 0)
    return max((_perron_root(within(matrix, group)) for group in groups), default=0.0)


def _sum_if_convergent(matrix: Floats, terms: Floats) -> Floats | None:
    columns = terms if terms.ndim == 2 else terms[:, None]
    size, lead = columns.shape
    systems = new_systems(1, size, lead)
    rows = systems[0, :size]
    rows[:, :lead], rows[:, lead : lead + size] = columns, matrix
    if solve(systems, size, lead, by_exits=False):
        return None
    return rows[:, :lead].copy().reshape(terms.shape)


def _perron_root(matrix: Floats) -> float:
    """The radius of a matrix whose states all communicate, by shifted inverse iteration.

    The radius lies between the least and the greatest row sum, and each rescaling draws the two
    together. A general eigenvalue routine loses every digit on a long walk with a drift.
    """
    while True:
        sums = matrix.sum(axis=1)
        above = float(sums.max())
        if above - sums.min() <= 1e-14 * above:
            return above
        scale = _sum_if_convergent(matrix / (above * (1 + 2e-15)), np.ones(len(matrix)))
        if scale is None or not 0 < scale.min() <= scale.max() < 1e14:
            return above
        matrix = matrix * (scale / scale[:, None])
