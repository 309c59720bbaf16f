"""The lie of the land: the height and biome of any column."""

from enum import IntEnum

from optimus.core.kernel import hot_kernel
from optimus.worlds.overworld.noise import fractal, mix, smoothstep

SEA_LEVEL = 63  # water fills the cells below


class Biome(IntEnum):
    SEA = 0
    RIVER = 1
    BEACH = 2
    PLAINS = 3
    FOREST = 4
    TAIGA = 5
    DESERT = 6
    MOUNTAINS = 7


@hot_kernel
def warmth_at(key: int, x: int, z: int) -> float:
    return fractal(mix(key, 2), x, z, 640.0, 4)


@hot_kernel
def column(key: int, x: int, z: int) -> tuple[int, int]:
    """The height of the top block, and the biome."""
    inland = fractal(mix(key, 0), x, z, 900.0, 4) + 0.17
    uplift = smoothstep(0.2, 0.42, fractal(mix(key, 1), x, z, 520.0, 2)) * smoothstep(0.0, 0.15, inland)
    warmth = warmth_at(key, x, z)
    moisture = fractal(mix(key, 3), x, z, 330.0, 4)
    from_river = abs(fractal(mix(key, 4), x, z, 480.0, 3))

    hills = fractal(mix(key, 5), x, z, 56.0, 3) * (6 + 10 * smoothstep(-0.1, 0.15, moisture))
    peaks = uplift * (26 + 52 * fractal(mix(key, 6), x, z, 72.0, 4))
    land = max(68 + hills + peaks, SEA_LEVEL - 1.5)
    land += (57 + hills / 4 - land) * smoothstep(0.04 + 0.08 * uplift, 0.0, from_river)
    height = int(land + (44 + hills - land) * smoothstep(0.05, -0.1, inland))

    if height < SEA_LEVEL - 1:
        return height, Biome.SEA.value if inland < 0.02 else Biome.RIVER.value
    if inland < 0.03 and height <= SEA_LEVEL + 1:
        return height, Biome.BEACH.value
    if uplift > 0.3:
        return height, Biome.MOUNTAINS.value
    if warmth > 0.24:
        return height, Biome.DESERT.value
    if warmth < -0.22:
        return height, Biome.TAIGA.value
    return height, Biome.FOREST.value if moisture > 0 else Biome.PLAINS.value
