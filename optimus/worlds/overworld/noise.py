"""Randomness without state. Every value is a function of a key, so chunks come out the same in any order."""

import math

import numpy as np

from optimus.core.kernel import hot_kernel


@hot_kernel
def mix(key: int, value: int) -> int:
    """A new key from an old one and any integer (the SplitMix64 finaliser)."""
    bits = np.uint64(key) + np.uint64(value + 1) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return int(np.int64((bits ^ (bits >> np.uint64(31))) >> np.uint64(1)))


@hot_kernel
def key_at(key: int, x: int, z: int) -> int:
    return mix(mix(key, x), z)


@hot_kernel
def uniform(key: int, draw: int) -> float:
    """The `draw`-th number in [0, 1) of a key."""
    return (mix(key, draw) >> 10) / 9007199254740992.0


@hot_kernel
def below(key: int, draw: int, limit: int) -> int:
    return int(uniform(key, draw) * limit)


@hot_kernel
def fractal(key: int, x: float, z: float, wavelength: float, octaves: int) -> float:
    """Smooth noise, mostly within -0.5 to 0.5."""
    total, amplitude = 0.0, 1.0
    for octave in range(octaves):
        layer = mix(key, octave)
        # Shifted, or every layer would be zero at the origin.
        total += amplitude * _gradient(layer, x / wavelength + uniform(layer, 0), z / wavelength + uniform(layer, 1))
        wavelength, amplitude = wavelength / 2, amplitude / 2
    return total


@hot_kernel
def _gradient(key: int, x: float, z: float) -> float:
    total = 0.0
    for corner in range(4):
        i, k = math.floor(x) + corner % 2, math.floor(z) + corner // 2
        bits = key_at(key, i, k)
        slope = ((bits & 255) / 127.5 - 1) * (x - i) + ((bits >> 8 & 255) / 127.5 - 1) * (z - k)
        total += slope * smoothstep(1.0, 0.0, abs(x - i)) * smoothstep(1.0, 0.0, abs(z - k))
    return total


@hot_kernel
def smoothstep(start: float, end: float, value: float) -> float:
    share = min(max((value - start) / (end - start), 0.0), 1.0)
    return share * share * (3 - 2 * share)
