import numpy as np
import torch
import transformers

from optimus.backbones import sentences

TEXTS = ["a log", "Smelt three Iron Ingots, in a furnace!", "", "鉄のつるはし", "stone " * 400]


def test_the_vectors_are_those_that_transformers_gives():
    tokenizer = transformers.AutoTokenizer.from_pretrained(sentences.MODEL)
    inputs = tokenizer(TEXTS, padding=True, truncation=True, max_length=sentences.MAX_TOKENS, return_tensors="pt")
    with torch.inference_mode():
        states = transformers.AutoModel.from_pretrained(sentences.MODEL)(**inputs).last_hidden_state
    expected = torch.nn.functional.normalize((states * inputs["attention_mask"][..., None]).sum(1)).numpy()

    together, apart = sentences.embed(TEXTS), np.concatenate([sentences.embed([text]) for text in TEXTS])
    assert (together * expected).sum(1).min() > 0.999
    assert (apart * expected).sum(1).min() > 0.999
