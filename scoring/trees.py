"""Ensembles of decision trees as plain arrays. Every tree is padded to one depth, so that a walk has no branches."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from scoring.compiled import kernel, kernel_step

SWEPT_LEVELS = 5
"""Near the root, sweeping every row past each split takes less time than looking up each row's split."""


@dataclass(frozen=True)
class Tree:
    """As the libraries give it: a leaf has -1 on its left, and a row goes right if it is over the threshold."""

    left: np.ndarray
    right: np.ndarray
    feature: np.ndarray
    threshold: np.ndarray
    value: np.ndarray


@dataclass(frozen=True)
class Trees:
    """By tree, then node. Node n's children are 2n and 2n + 1, and the root is 1."""

    feature: np.ndarray
    threshold: np.ndarray
    value: np.ndarray

    @classmethod
    def of(cls, trees: Sequence[Tree], depth: int) -> "Trees":
        feature, threshold = np.zeros((len(trees), 2**depth), np.uint32), np.zeros((len(trees), 2**depth), np.float32)
        value = np.zeros((len(trees), 2 ** (depth + 1)), np.float32)
        for index, tree in enumerate(trees):
            nodes = np.zeros(1, int)
            for level in range(depth):
                is_leaf, here = tree.left[nodes] < 0, slice(2**level, 2 ** (level + 1))
                feature[index, here] = np.where(is_leaf, 0, tree.feature[nodes])
                threshold[index, here], value[index, here] = (
                    np.where(is_leaf, np.inf, tree.threshold[nodes]),
                    tree.value[nodes],
                )
                nodes = np.where(is_leaf, nodes, [tree.left[nodes], tree.right[nodes]]).T.ravel()
            value[index, 2**depth :] = tree.value[nodes]
        return cls(feature, threshold, value)

    def total(self, matrix: np.ndarray) -> np.ndarray:
        """The sum of the leaves that each column of the matrix reaches."""
        return _total(self.feature, self.threshold, self.value, matrix)

    def contributions(self, features: np.ndarray) -> np.ndarray:
        """How far the splits on each feature moved one row from the roots' values. Needs values at every node."""
        moved, trees, nodes = np.zeros(len(features)), np.arange(len(self.feature)), np.ones(len(self.feature), int)
        while nodes[0] < self.feature.shape[1]:
            split = self.feature[trees, nodes]
            children = 2 * nodes + (features[split] > self.threshold[trees, nodes])
            np.add.at(moved, split, self.value[trees, children] - self.value[trees, nodes])
            nodes = children
        return moved


@kernel
def _total(feature: np.ndarray, threshold: np.ndarray, value: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    totals, nodes = np.zeros(matrix.shape[1]), np.zeros(matrix.shape[1], np.uint32)
    depth = int(np.log2(feature.shape[1]) + 0.5)
    for tree in range(len(feature)):
        nodes[:] = 1
        for level in range(depth):
            if level < SWEPT_LEVELS:
                _sweep(feature[tree], threshold[tree], level, matrix, nodes)
            else:
                _descend(feature[tree], threshold[tree], matrix, nodes)
        for row in range(len(nodes)):
            totals[row] += value[tree, nodes[row]]
    return totals


@kernel_step
def _sweep(features: np.ndarray, thresholds: np.ndarray, level: int, matrix: np.ndarray, nodes: np.ndarray) -> None:
    for row in range(len(nodes)):
        nodes[row] += nodes[row]
    for node in range(1 << level, 2 << level):
        left, values, threshold = np.uint32(2 * node), matrix[features[node]], thresholds[node]
        if threshold < np.inf:
            for row in range(len(nodes)):
                nodes[row] += (nodes[row] == left) & (values[row] > threshold)


@kernel_step
def _descend(features: np.ndarray, thresholds: np.ndarray, matrix: np.ndarray, nodes: np.ndarray) -> None:
    for row in range(len(nodes)):
        node = nodes[row]
        nodes[row] = node + node + (matrix[features[node], row] > thresholds[node])
