"""The screened Poisson solver, against a dense least-squares solution of the same terms."""

import numpy as np
from scipy import sparse

from symgui.mesh.poisson import Guide, solve_poisson


def test_the_solution_has_the_least_weighted_squared_misses():
    rng, count = np.random.default_rng(0), 60
    start, end = np.nonzero(np.triu(rng.random((count, count)) < 0.08, 1))
    edges = sparse.csr_array((np.ones(len(start)), (start, end)), (count, count))
    guides = [
        Guide(rng.normal(size=(count, 3)), rng.random(count), 0.1 * rng.random(count)) for _ in range(3)
    ]
    same = np.eye(count)
    terms = [
        np.vstack(
            [
                np.sqrt(np.minimum(on_slope[start], on_slope[end]))[:, None] * (same[start] - same[end]),
                np.diag(np.sqrt(on_value)),
            ]
        )
        for _, on_slope, on_value in guides
    ]
    targets = np.vstack([rows @ guide.values for rows, guide in zip(terms, guides, strict=True)])
    found = solve_poisson(sparse.csr_array(edges + edges.T), guides, np.zeros((count, 3)))
    assert np.abs(found - np.linalg.lstsq(np.vstack(terms), targets)[0]).max() < 0.005
