"""Finds the files of an open_clip model. Only safetensors weights are taken, so nothing is ever unpickled."""

from contextlib import suppress
from pathlib import Path

from optimus.core.errors import InputError, ServiceError

DEFAULT_CLIP = "hf-hub:timm/vit_base_patch32_clip_224.openai"
HUB = "hf-hub:"
CONFIG = "open_clip_config.json"
WEIGHTS = "open_clip_model.safetensors"
ADVICE = (
    f"Put its {CONFIG} and {WEIGHTS} in a folder and name that with 'optimus memory configure --clip-model FOLDER', "
    "or play '--without experience'."
)


def canonical(name: str) -> str:
    """One name for `hf-hub:OWNER/NAME`, open_clip's `ARCHITECTURE/TAG` or a folder, whatever the working directory."""
    if name.startswith(HUB):
        return name
    if name and (folder := Path(name.removeprefix("local-dir:")).expanduser()).is_dir():
        return str(folder.resolve())

    import open_clip

    architecture, _, tag = name.partition("/")
    if repository := open_clip.get_pretrained_cfg(architecture, tag).get("hf_hub"):
        return HUB + str(repository).rpartition("/")[0]
    raise InputError(f"The CLIP model {name!r} is not hf-hub:OWNER/NAME, a folder, or a pair such as ViT-B-32/openai.")


def fetch(name: str) -> Path:
    """The folder that holds the model of this canonical name."""
    if name.startswith(HUB):
        _download(name, CONFIG)
        return _download(name, WEIGHTS).parent
    for file in (CONFIG, WEIGHTS):
        if not Path(name, file).is_file():
            raise InputError(f"The CLIP model in {name} lacks {file}. Pickled weights are never read.")
    return Path(name)


def is_cached(name: str) -> bool:
    """Whether the model at `hf-hub:OWNER/NAME` can be had without a download."""
    from huggingface_hub import try_to_load_from_cache

    return all(isinstance(try_to_load_from_cache(name.removeprefix(HUB), file), str) for file in (CONFIG, WEIGHTS))


def _download(name: str, file: str) -> Path:
    from huggingface_hub import hf_hub_download

    repository = name.removeprefix(HUB)
    with suppress(OSError, ValueError):  # the cache comes first, as newer weights would not match stored vectors
        return Path(hf_hub_download(repository, file, local_files_only=True))
    try:
        return Path(hf_hub_download(repository, file))
    except Exception as error:  # the hub's client raises its own errors, its HTTP library's and the disk's
        cause = str(error).strip().partition("\n")[0]
        raise ServiceError(f"Cannot download the CLIP model {name}: {cause}\n{ADVICE}") from error
