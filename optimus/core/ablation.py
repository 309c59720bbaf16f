"""The parts that Optimus-1's ablations leave out."""

from typing import Literal, TypeAlias, get_args

# Without "successes" the pool gives failures only, and the other way about.
Ablation: TypeAlias = Literal["knowledge", "experience", "reflection", "successes", "failures"]
ABLATIONS: tuple[Ablation, ...] = get_args(Ablation)
