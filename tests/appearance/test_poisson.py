"""The screened Poisson solver, against a dense least-squares solution of the same terms."""

import numpy as np
from scipy import sparse

from symgui.mesh.poisson import solve_poisson


def test_the_solution_has_the_least_weighted_squared_misses():
    rng, count = np.random.default_rng(0), 60
    start, end = np.nonzero(np.triu(rng.random((count, count)) < 0.08, 1))
    edges = sparse.csr_array((np.ones(len(start)), (start, end)), (count, count))
    guides, (on_slopes, on_values) = rng.normal(size=(3, count, 3)), rng.random((2, 3, count))
    same = np.eye(count)
    misses = np.vstack([same[start] - same[end], same])
    weights = np.hstack([np.minimum(on_slopes[:, start], on_slopes[:, end]), on_values / 10])
    rows = np.sqrt(weights)[..., None] * misses
    best = np.linalg.lstsq(np.vstack(rows), np.vstack(rows @ guides))[0]
    found = solve_poisson(sparse.csr_array(edges + edges.T), guides, on_slopes, on_values / 10)
    assert np.abs(found - best).max() < 0.005
