"""From a name such as `openai/gpt-4o` or `hf/HuggingFaceTB/SmolVLM-256M-Instruct` to a backbone."""

import os
import re
from pathlib import Path

import platformdirs
from pydantic import BaseModel, ConfigDict, Field

from optimus.backbones.backbone import Backbone
from optimus.backbones.metered import Metered
from optimus.core.errors import InputError
from optimus.core.validation import validated


class Settings(BaseModel):
    """Each can be set in the environment, as OPTIMUS_TOKEN_CAP sets `token_cap`."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    timeout: float = Field(300, gt=0)  # seconds for one reply
    retries: int = Field(4, ge=0)
    token_cap: int = Field(2_000_000, ge=0)  # for each served model in any 24 hours, over all processes
    cache: bool = True
    replies: Path = Field(default_factory=lambda: platformdirs.user_cache_path("optimus") / "replies.sqlite")


def check_backbone(name: str) -> None:
    """Refuses a malformed name, without loading anything."""
    if not re.fullmatch(r"openai/\S+|hf/[\w.-]+/[\w.-]+|hf//.+", name):
        raise InputError(f"A backbone is openai/MODEL, hf/OWNER/NAME or hf//PATH/TO/FOLDER, not {name!r}.")


def load_backbone(name: str, **settings: object) -> Backbone:
    """The model called `name`, behind a cache of replies. Each setting but None goes before the environment's."""
    check_backbone(name)
    ambient = {field: text for field in Settings.model_fields if (text := os.getenv(f"OPTIMUS_{field.upper()}"))}
    chosen = validated(Settings, ambient | {field: value for field, value in settings.items() if value is not None})
    provider, _, model = name.partition("/")
    if provider == "openai":
        from optimus.backbones.served import ServedModel

        served = ServedModel(model, timeout=chosen.timeout, retries=chosen.retries)
        return Metered(served, chosen.replies, origin=served.origin, cache=chosen.cache, token_cap=chosen.token_cap)
    try:
        from optimus.backbones.local import LocalModel
    except ImportError as error:
        raise InputError(f"{name} needs the extra 'hf' ({error}). In the clone: pip install -e '.[hf]'") from None
    local = LocalModel(model, timeout=chosen.timeout)
    return Metered(local, chosen.replies, origin=local.origin, cache=chosen.cache)
