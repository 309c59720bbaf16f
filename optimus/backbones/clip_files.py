"""Finds the files of an open_clip model. Only safetensors weights are taken, so nothing is ever unpickled."""

from pathlib import Path

from optimus.core.errors import InputError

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
        from optimus.backbones.hub import folder_with

        return folder_with(name.removeprefix(HUB), (CONFIG, WEIGHTS), f"the CLIP model {name}", ADVICE)
    for file in (CONFIG, WEIGHTS):
        if not Path(name, file).is_file():
            raise InputError(f"The CLIP model in {name} lacks {file}. Pickled weights are never read.")
    return Path(name)


def is_cached(name: str) -> bool:
    """Whether the model at `hf-hub:OWNER/NAME` can be had without a download."""
    from optimus.backbones.hub import cached_folder

    return all(cached_folder(name.removeprefix(HUB), file) for file in (CONFIG, WEIGHTS))
