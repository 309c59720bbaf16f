"""Pretrained models: CLIP, and language models with or without eyes."""
