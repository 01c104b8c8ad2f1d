"""A Jacobian that is zero outside a few runs of columns, and its J'J."""

from collections.abc import Mapping
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np

from symgui.arrays import Array

_WIDE = 30_000
"""A block with this many entries is multiplied where it lies; smaller ones are joined first."""


class _Block(NamedTuple):
    columns: slice
    values: Array
    hessian_row_limit: int


class BlockJacobian:
    """`columns` says, in order, where each of `blocks` lies. Blocks and columns beyond it are left out.

    A block's rows from `hessian_row_limit` on are left out too.
    """

    def __init__(
        self,
        blocks: Mapping[str, Array],
        columns: Mapping[str, slice],
        weight: float,
        hessian_row_limit: Mapping[str, int],
    ) -> None:
        joined = _joined(
            [
                _Block(
                    span,
                    blocks[name][:, : span.stop - span.start],
                    hessian_row_limit.get(name, len(blocks[name])),
                )
                for name, span in columns.items()
                if name in blocks
            ]
        )
        self._products = []
        for left, right in combinations_with_replacement(joined, 2):
            rows = min(left.hessian_row_limit, right.hessian_row_limit)
            product = left.values[:rows].T @ right.values[:rows]
            self._products.append((left.columns, right.columns, weight * product))

    def add_to(self, hessian: Array) -> None:
        for down, across, product in self._products:
            hessian[down, across] += product
            if down != across:
                hessian[across, down] += product.T


def _joined(blocks: list[_Block]) -> list[_Block]:
    """Narrow neighbours become one, for fewer products."""
    runs: list[list[_Block]] = []
    for block in blocks:
        if runs and _can_join(runs[-1][-1], block):
            runs[-1].append(block)
        else:
            runs.append([block])
    return [run[0] if len(run) == 1 else _side_by_side(run) for run in runs]


def _can_join(left: _Block, right: _Block) -> bool:
    narrow = max(left.values.size, right.values.size) < _WIDE
    return (
        narrow
        and left.columns.stop == right.columns.start
        and left.hessian_row_limit == right.hessian_row_limit
    )


def _side_by_side(blocks: list[_Block]) -> _Block:
    values = np.concatenate([block.values for block in blocks], axis=1, dtype=np.float32)
    return _Block(
        slice(blocks[0].columns.start, blocks[-1].columns.stop), values, blocks[0].hessian_row_limit
    )
