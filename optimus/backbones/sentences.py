"""A small sentence model, as unit vectors of texts. Only safetensors weights are taken, and no code."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from optimus.core.errors import ServiceError

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
DIMENSIONS = 384
MAX_TOKENS = 256  # as it was trained
BATCH = 64


def embed(texts: Sequence[str]) -> NDArray[np.float32]:
    """A row for each text. The model is loaded for the first."""
    batches = [_embed_batch(texts[first : first + BATCH]) for first in range(0, len(texts), BATCH)]
    return np.concatenate([np.empty((0, DIMENSIONS), np.float32), *batches])


def _embed_batch(texts: Sequence[str]) -> NDArray[np.float32]:
    import torch

    tokenizer, model = _load(MODEL)
    valid = [text.encode(errors="replace").decode() for text in texts]
    inputs = tokenizer(valid, padding=True, truncation=True, max_length=MAX_TOKENS, return_tensors="pt")
    with torch.inference_mode():
        sums = (model(**inputs).last_hidden_state.float() * inputs["attention_mask"][..., None]).sum(dim=1)
        return torch.nn.functional.normalize(sums).numpy()


@cache
def _load(name: str) -> tuple[Any, Any]:
    import transformers

    from optimus.backbones.hub import cache_first
    from optimus.backbones.precision import cpu_dtype

    def load(source: str, **progress: Any) -> tuple[Any, Any]:
        tokenizer = transformers.AutoTokenizer.from_pretrained(source, trust_remote_code=False)
        options: dict[str, Any] = {"use_safetensors": True, "dtype": cpu_dtype(), "trust_remote_code": False}
        return tokenizer, transformers.AutoModel.from_pretrained(source, **options, **progress)

    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    try:
        return cache_first(name, load)
    except Exception as error:  # the hub's client raises its own errors, its HTTP library's and the disk's
        cause = str(error).strip().partition("\n")[0]
        raise ServiceError(f"Cannot download {name}, which is needed to add and search skills: {cause}") from error
