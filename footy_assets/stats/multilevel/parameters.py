"""The optimizer's parameter vector: the free entries of the groups' covariance ratios."""

import numpy as np

from footy_assets.stats.multilevel.cross_products import CrossProducts
from footy_assets.stats.multilevel.groups import Group


class RatioParameters:
    """A mapping between a vector and one symmetric matrix for each of `groups`.

    The vector holds the lower triangle of each correlated block. If `known_ratios` is given, it is empty.
    """

    def __init__(self, groups: list[Group], known_ratios: list[np.ndarray] | None = None) -> None:
        self.is_known = known_ratios is not None
        self._base = known_ratios or [np.zeros((group.shape[1],) * 2) for group in groups]
        self.entries: list[tuple[int, int, int]] = []  # group index, row, column
        self.blocks: list[np.ndarray] = []  # for each block, a symmetric matrix of indices into the vector
        for group_index, group in enumerate([] if self.is_known else groups):
            for block in group.blocks:
                indices = np.zeros((block.stop - block.start,) * 2, dtype=int)
                for row, column in np.ndindex(indices.shape):
                    if column <= row:
                        indices[row, column] = indices[column, row] = len(self.entries)
                        self.entries.append((group_index, block.start + row, block.start + column))
                self.blocks.append(indices)

    def __len__(self) -> int:
        return len(self.entries)

    def unpack(self, vector: np.ndarray) -> list[np.ndarray]:
        """Return each group's ratio matrix from the leading entries of `vector`."""
        ratios = [base.copy() for base in self._base]
        for (group_index, row, column), value in zip(self.entries, vector, strict=False):
            ratios[group_index][row, column] = ratios[group_index][column, row] = value
        return ratios

    def pack_gradient(self, gradients: list[np.ndarray]) -> np.ndarray:
        """Return the gradient in the vector, from `gradients` in each group's matrix."""
        return np.array(
            [
                gradients[index][row, column] + (row != column) * gradients[index][column, row]
                for index, row, column in self.entries
            ]
        )

    def compute_reference(self, products: CrossProducts) -> np.ndarray:
        """Return the diagonal ratios at which a level of average weight is shrunk by half, as a vector."""
        return np.array(
            [
                (row == column) / products.get_level_blocks(index)[:, row, row].mean()
                for index, row, column in self.entries
            ]
        )

    def compute_scales(self, vector: np.ndarray) -> np.ndarray:
        """Return √(vᵢᵢvⱼⱼ) for each entry (i, j). Dividing by these keeps a block positive semidefinite."""
        scales = np.empty(len(self))
        for indices in self.blocks:
            variances = vector[np.diag(indices)]
            scales[indices] = np.sqrt(np.outer(variances, variances))
        return scales
