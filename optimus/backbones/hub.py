"""Gets models from the Hugging Face hub: from its cache with no request at all, or else with progress on the log."""

import io
import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from huggingface_hub import hf_hub_download, try_to_load_from_cache
from tqdm import tqdm

from optimus.core.errors import ServiceError

SECONDS_BETWEEN_LINES = 3

log = logging.getLogger(__name__)


def cached_folder(name: str, file: str) -> Path | None:
    """Even with `local_files_only`, the hub's other functions may wait on a request for its telemetry."""
    path = try_to_load_from_cache(name, file)
    return Path(path).parent if isinstance(path, str) else None


def _announce_download(name: str) -> dict[str, Any]:
    """Returns the keywords that make the hub log its progress."""
    log.warning("Downloading %s. This happens once.", name)
    return {"tqdm_class": _ProgressLines}


def folder_with(name: str, files: Sequence[str], title: str, advice: str = "") -> Path:
    """The cache comes first, as newer weights would not match stored vectors. An error names the model by `title`."""
    try:
        if (folder := cached_folder(name, files[-1])) and all((folder / file).exists() for file in files):
            return folder
        progress = _announce_download(name)
        return [Path(hf_hub_download(name, file, **progress)) for file in files][-1].parent
    except Exception as error:  # the hub's client raises its own errors, its HTTP library's and the disk's
        cause = str(error).strip().partition("\n")[0]
        raise ServiceError(f"Cannot download {title}: {cause}\n{advice}".strip()) from error


def cache_first[Loaded](name: str, load: Callable[..., Loaded]) -> Loaded:
    """Has `load` read a transformers model from its folder, or else by its name. It must ask for the weights last.

    A cached model is never updated, so that stored replies keep matching it.
    """
    if Path(name).is_dir():
        return load(name)
    if (folder := cached_folder(name, "config.json")) and any(folder.glob("*.safetensors")):
        with suppress(OSError):  # the download stopped between two shards
            return load(str(folder))
    return load(name, **_announce_download(name))


class _ProgressLines(tqdm):  # type: ignore[misc]
    """Whole lines, because the hub's own bar is silent in a pipe and tears a live panel."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        pace = {"delay": SECONDS_BETWEEN_LINES, "mininterval": SECONDS_BETWEEN_LINES}
        form = "  {desc}: {n_fmt}{unit} of {total_fmt}{unit}, {remaining} left"
        super().__init__(*arguments, **options | pace | {"bar_format": form, "file": io.StringIO()})

    def display(self, *_: object, **__: object) -> None:
        log.warning("%s", self)
