"""The Muon optimiser for convolutions. torch's own takes only matrices, and works in bfloat16, which most CPUs lack."""

from collections.abc import Iterable

import torch
from torch import Tensor

MOMENTUM, DECAY = 0.9, 0.03
NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)


class Muon:
    def __init__(self, weights: Iterable[Tensor]) -> None:
        self._velocities = {weight: torch.zeros_like(weight) for weight in weights}

    @torch.no_grad()
    def step(self, rate: float) -> None:
        for weight, velocity in self._velocities.items():
            assert weight.grad is not None
            update = weight.grad.lerp(velocity.lerp_(weight.grad, 1 - MOMENTUM), MOMENTUM)
            weight.mul_(1 - rate * DECAY).sub_(_orthogonalised(update.flatten(1)).view(weight.shape), alpha=rate)


def _orthogonalised(matrix: Tensor) -> Tensor:
    a, b, c = NEWTON_SCHULZ
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = a * matrix + (b * gram + c * gram @ gram) @ matrix
    return matrix
