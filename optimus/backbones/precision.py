"""The number format that networks run in on this processor."""

import torch


def cpu_dtype() -> torch.dtype:
    """bfloat16 is about twice as fast where there are instructions for it, and far slower elsewhere."""
    return torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32
