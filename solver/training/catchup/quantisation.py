"""Rounds a network's matrices to the 8 bits that the search holds, at little cost to its outputs.

A layer's inputs are strongly correlated, so the weights that are not yet rounded can make up for
the error of those that are (GPTQ; Frantar et al. 2022). Plain rounding adds a tenth to the loss.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from .layout import WEIGHT_STEP, Floats, Layout

# Of the mean square of the inputs. It keeps rare inputs from getting large weights.
_DAMPING = 0.001


def quantised(layout: Layout, parameters: Floats, input_products: Floats) -> Floats:
    """`input_products` has each matrix's in turn, as `Learner.input_products` gives them."""
    rounded, ends = parameters.copy(), np.cumsum([layer.inputs**2 for layer in layout.matrices])
    for layer, products in zip(layout.matrices, np.split(input_products, ends), strict=False):
        square = products.astype(np.float64).reshape(layer.inputs, layer.inputs)
        _round_rows(layer.matrix(rounded), layer.matrix(layout.limits), square)
    return rounded


def _round_rows(weights: Floats, limits: Floats, products: NDArray[np.float64]) -> None:
    """The rows of the largest inputs go first, since most others are then left to make up."""
    order = np.argsort(-products.diagonal(), kind="stable")
    damping = (_DAMPING * products.diagonal().mean() or 1) * np.eye(len(order))
    shares = np.linalg.cholesky(np.linalg.inv(products[np.ix_(order, order)] + damping)).T
    for place, row in enumerate(order):
        nearest = ((weights[row] / WEIGHT_STEP).round() * WEIGHT_STEP).clip(
            -limits[row], limits[row]
        )
        error = (weights[row] - nearest) / shares[place, place]
        weights[row] = nearest
        weights[order[place + 1 :]] -= np.outer(shares[place, place + 1 :], error)
