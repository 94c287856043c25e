"""The network's parameters as one array of floats, in the order of layout.h."""

from __future__ import annotations

from functools import cache
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from solver.games.catchup.cells import SIZES
from solver.games.catchup.model import Model, Shape
from solver.games.catchup.native import constants as c
from solver.games.catchup.native import native_module

Floats: TypeAlias = NDArray[np.float32]

WEIGHT_STEP = 1 / c.ONE  # Of the matrices, which the search holds in 8 bits.
_LIMITS = {"activation": c.MAX_ACTIVATION_WEIGHT / c.ONE, "other input": c.MAX_OTHER_WEIGHT / c.ONE}
_LIMITS["rest"] = 7.9


class Layer(NamedTuple):
    inputs: int
    outputs: int
    activations: int
    weights: int
    bias: int

    @property
    def weight_span(self) -> slice:
        return slice(self.weights, self.weights + self.inputs * self.outputs)

    @property
    def bias_span(self) -> slice:
        return slice(self.bias, self.bias + self.outputs)

    def matrix(self, parameters: Floats) -> Floats:
        return parameters[self.weight_span].reshape(self.inputs, self.outputs)


class Stage(NamedTuple):
    to_starts: Layer
    to_node: tuple[Layer, ...]
    to_context: Layer


class Layout:
    def __init__(self, shape: Shape) -> None:
        parts = native_module(SIZES[-1]).layout(shape)
        self.shape = shape
        self.length: int = parts["parameters"]
        self.by_ring_shape: int = parts["by_ring_shape"]
        self.first_context, self.node_heads, self.context_heads = (
            Layer(**parts[name]) for name in ("first_context", "node_heads", "context_heads")
        )
        self.stages = [
            Stage(
                Layer(**stage["to_starts"]),
                tuple(Layer(**layer) for layer in stage["to_node"]),
                Layer(**stage["to_context"]),
            )
            for stage in parts["stages"][: 1 + shape.rounds]
        ]
        self.matrices = [self.first_context]
        for stage in self.stages:
            self.matrices += [stage.to_starts, *stage.to_node, stage.to_context]
        self.matrices_end = self.matrices[-1].weight_span.stop

        self.limits = np.full(self.length, _LIMITS["rest"], dtype=np.float32)
        for layer in self.matrices:
            layer.matrix(self.limits)[: layer.activations] = _LIMITS["activation"]
            layer.matrix(self.limits)[layer.activations :] = _LIMITS["other input"]

        # With these, a round changes nothing. Starting near them makes a deep network easy to fit.
        self.neutral = np.zeros(self.length, dtype=np.float32)
        for stage in self.stages:
            for layer in (*stage.to_node, stage.to_context):
                if layer.activations:
                    np.fill_diagonal(layer.matrix(self.neutral), 1)

    def untrained(self, seed: int) -> Floats:
        random, parameters = np.random.default_rng(seed), self.neutral.copy()
        for layer in (*self.matrices, self.node_heads, self.context_heads):
            spread = (0.5 if layer.inputs < 96 else 0.2) / layer.inputs**0.5
            parameters[layer.weight_span] += random.normal(0, spread, layer.inputs * layer.outputs)
        parameters[self.first_context.bias_span] = 0.5
        parameters[self.stages[0].to_starts.bias_span] = 0.3
        return parameters

    def taking(self, model: Model, phase: int = 0) -> Floats | None:
        """A phase's parameters, if the model is of format 2, as wide and no deeper."""
        rounds = model.shape.rounds
        if model.format == 1 or self.shape._replace(rounds=rounds) != model.shape:
            return None
        if rounds > self.shape.rounds:
            return None
        theirs = layout_of(model.shape)
        stored = (
            np.array(model.numbers(), np.float32).reshape(model.phases, -1)[phase] / c.PARAMETER_ONE
        )
        parameters = self.neutral.copy()
        for span, end in ((slice(0, theirs.matrices_end), 0), (theirs.biases, self.matrices_end)):
            parameters[end : end + span.stop - span.start] = stored[span]
        parameters[self.by_ring_shape :] = stored[theirs.by_ring_shape :]
        return parameters

    @property
    def biases(self) -> slice:
        return slice(self.matrices_end, self.by_ring_shape)

    def as_model(self, *by_phase: Floats) -> Model:
        whole = (np.clip(by_phase, -self.limits, self.limits) * c.PARAMETER_ONE).round()
        return Model(self.shape, whole.astype("<i2").tobytes(), phases=len(by_phase))


@cache
def layout_of(shape: Shape) -> Layout:
    return Layout(shape)
