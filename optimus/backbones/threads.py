"""How many threads torch uses. Their number changes the last bits of a result."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch


@contextmanager
def torch_threads(count: int) -> Iterator[None]:
    usual = torch.get_num_threads()
    torch.set_num_threads(count)
    try:
        yield
    finally:
        torch.set_num_threads(usual)


@contextmanager
def repeatable_inference() -> Iterator[None]:
    with torch_threads(1), torch.inference_mode():
        yield
