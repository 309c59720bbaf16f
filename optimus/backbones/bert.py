"""BERT's weights in torch's own encoder, which is the same network. transformers would take seconds to import."""

import json
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn

CONFIG, WEIGHTS = "config.json", "model.safetensors"
STORED_AS = {
    "self_attn.in_proj_": ("attention.self.query", "attention.self.key", "attention.self.value"),
    "self_attn.out_proj.": ("attention.output.dense",),
    "norm1.": ("attention.output.LayerNorm",),
    "linear1.": ("intermediate.dense",),
    "linear2.": ("output.dense",),
    "norm2.": ("output.LayerNorm",),
}


class Bert:
    def __init__(self, folder: Path, dtype: torch.dtype) -> None:
        config, stored = json.loads((folder / CONFIG).read_bytes()), load_file(folder / WEIGHTS)
        self._dtype, self._epsilon = dtype, config["layer_norm_eps"]
        self._words = stored["embeddings.word_embeddings.weight"]
        places, parts = (stored[f"embeddings.{name}_embeddings.weight"] for name in ("position", "token_type"))
        self._places = places + parts[0]
        self._norm = stored["embeddings.LayerNorm.weight"], stored["embeddings.LayerNorm.bias"]
        self._layers: list[nn.Module] = []
        for number in range(config["num_hidden_layers"]):
            sizes = config["hidden_size"], config["num_attention_heads"], config["intermediate_size"]
            layer = nn.TransformerEncoderLayer(*sizes, 0, "gelu", self._epsilon, batch_first=True, device="meta")
            state = {
                ours + kind: torch.cat([stored[f"encoder.layer.{number}.{name}.{kind}"] for name in theirs]).to(dtype)
                for ours, theirs in STORED_AS.items()
                for kind in ("weight", "bias")
            }
            layer.load_state_dict(state, assign=True)
            self._layers.append(layer.eval())

    def __call__(self, tokens: Tensor, is_padding: Tensor) -> Tensor:
        """A vector for each token."""
        states = self._words[tokens] + self._places[: tokens.shape[1]]
        states = nn.functional.layer_norm(states, states.shape[-1:], *self._norm, self._epsilon).to(self._dtype)
        for layer in self._layers:
            states = layer(states, src_key_padding_mask=is_padding)
        return states.float()
