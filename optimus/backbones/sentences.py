"""A small sentence model, as unit vectors of texts. Only safetensors weights are taken, and no code."""

import itertools
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
DIMENSIONS = 384
MAX_TOKENS = 256  # as it was trained
BATCH = 64
TOKENIZER = "tokenizer.json"


def embed(texts: Sequence[str]) -> NDArray[np.float32]:
    """A row for each text. The model is loaded for the first."""
    batches = map(_embed_batch, itertools.batched(texts, BATCH, strict=False))
    return np.concatenate([np.empty((0, DIMENSIONS), np.float32), *batches])


def _embed_batch(texts: Sequence[str]) -> NDArray[np.float32]:
    import torch

    tokenizer, model = _load(MODEL)
    encoded = tokenizer.encode_batch([text.encode(errors="replace").decode() for text in texts])
    tokens, counted = torch.tensor([(text.ids, text.attention_mask) for text in encoded]).unbind(1)
    with torch.inference_mode():
        sums = (model(tokens, counted == 0) * counted[..., None]).sum(dim=1)
        return torch.nn.functional.normalize(sums).numpy()


@cache
def _load(name: str) -> tuple[Any, Any]:
    from tokenizers import Tokenizer

    from optimus.backbones.bert import CONFIG, WEIGHTS, Bert
    from optimus.backbones.hub import folder_with
    from optimus.backbones.precision import cpu_dtype

    folder = folder_with(name, (CONFIG, TOKENIZER, WEIGHTS), f"{name}, which is needed to add and search skills")
    tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
    tokenizer.enable_truncation(MAX_TOKENS)
    tokenizer.enable_padding()
    return tokenizer, Bert(folder, cpu_dtype())
