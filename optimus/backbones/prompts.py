"""Prompts are the Jinja files in `data/prompts`. A frame that a template prints becomes an image at that place."""

from itertools import chain, zip_longest

import jinja2
import numpy as np

from optimus.backbones.backbone import Message
from optimus.core.experience import Frame

PLACE = "\N{OBJECT REPLACEMENT CHARACTER}"


def prompt(name: str, **facts: object) -> Message:
    frames: list[Frame] = []

    def printed(value: object) -> str:
        if isinstance(value, np.ndarray):
            frames.append(value)
            return PLACE
        return str(value).replace(PLACE, "").encode(errors="replace").decode()

    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("optimus", "data/prompts"),
        undefined=jinja2.StrictUndefined,
        finalize=printed,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    texts = templates.get_template(f"{name}.jinja").render(facts).strip().split(PLACE)
    parts = chain.from_iterable(zip_longest(texts, frames, fillvalue=""))
    return Message("user", tuple(part for part in parts if len(part)))
