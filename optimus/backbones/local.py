"""A Hugging Face model in this process, with or without eyes. It runs on a GPU when there is one."""

import time
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import torch
import transformers
from huggingface_hub import try_to_load_from_cache
from huggingface_hub.errors import RepositoryNotFoundError
from PIL import Image

from optimus.backbones.backbone import Form, Message, Reply, Request
from optimus.backbones.choices import Choices
from optimus.backbones.hub import cache_first
from optimus.backbones.precision import cpu_dtype
from optimus.core.errors import InputError, ServiceError


class LocalModel:
    def __init__(self, source: str, *, timeout: float) -> None:
        self.name, self._timeout = f"hf/{source}", timeout
        self._model, self._processor = _load(source)
        self._tokenizer = getattr(self._processor, "tokenizer", self._processor)
        self._sees = self._tokenizer is not self._processor
        if not self._processor.chat_template:
            raise InputError(f"{self.name} has no chat template. Choose a model that was tuned on instructions.")
        self.origin = f"{_revision(source)} {self._model.dtype}"
        self._encode = cache(self._tokens_of)
        self._reading = Reading(self._model)

    @torch.inference_mode()
    def answer(self, request: Request) -> Reply:
        text = self._processor.apply_chat_template(
            [self._message(message) for message in request.messages], add_generation_prompt=True, tokenize=False
        )
        inputs, deadline = self._inputs(text, request), time.monotonic() + self._timeout
        length = inputs["input_ids"].shape[1]
        window = getattr(self._model.config.get_text_config(), "max_position_embeddings", None)
        if window and length >= window:
            raise ServiceError(f"{self.name} reads {window:,} tokens at most, and the prompt has {length:,}.")
        try:
            if request.form:
                tokens = self._fill(request.form, inputs, "" if text[-1].isspace() else " ", deadline)
            else:
                options = {"do_sample": False, "max_new_tokens": request.max_tokens, "max_time": self._timeout}
                tokens = self._model.generate(**inputs, **options)[0, length:].tolist()
                self._mind(deadline)
        except torch.OutOfMemoryError as error:
            raise ServiceError(f"{self.name} ran out of memory: {error}") from None
        ended = request.form or tokens[-1] in self._stops
        said = self._tokenizer.decode(tokens, skip_special_tokens=True).strip()
        return Reply(said, length, len(tokens), None if ended else "cut off")

    def _fill(self, form: Form, inputs: Any, opening: str, deadline: float) -> list[int]:
        prompt = self._reading.begin(inputs)

        def likeliest(tokens: Sequence[int], allowed: Sequence[int]) -> int:
            self._mind(deadline)
            return allowed[int(self._reading.logits_after([*prompt, *tokens])[list(allowed)].argmax())]

        return Choices(form, self._encode, self._stops, opening).fill(likeliest, self._tokenizer.decode)

    def _mind(self, deadline: float) -> None:
        if time.monotonic() > deadline:
            raise ServiceError(f"{self.name} took over {self._timeout:g} s to reply. OPTIMUS_TIMEOUT allows more.")

    @property
    def _stops(self) -> list[int]:
        stops = self._model.generation_config.eos_token_id or self._tokenizer.eos_token_id
        return stops if isinstance(stops, list) else [stops]

    def _message(self, message: Message) -> dict[str, Any]:
        if not self._sees:
            return {"role": message.role, "content": self._defused(message.text())}
        parts = [
            {"type": "text", "text": self._defused(p)} if isinstance(p, str) else {"type": "image"}
            for p in message.parts
        ]
        return {"role": message.role, "content": parts}

    def _defused(self, text: str) -> str:
        """Text stays text: "<image>" in a wish or an earlier reply must not be read as the control token."""
        for token in self._tokenizer.get_added_vocab():
            if token.strip():
                text = text.replace(token, f"{token[0]} {token[1:]}")
        return text

    def _inputs(self, text: str, request: Request) -> Any:
        frames = [Image.fromarray(frame) for message in request.messages for frame in message.frames]
        pictures = {"images": [frames]} if frames and self._sees else {}
        inputs = self._processor(text=[text], **pictures, add_special_tokens=False, return_tensors="pt")
        return inputs.to(self._model.device, dtype=self._model.dtype) if self._sees else inputs.to(self._model.device)

    def _tokens_of(self, text: str) -> list[int]:
        """As in the middle of a reply. At the start of a text, some tokenizers would add a space."""
        before = "a" if text[0].isspace() else "\n"
        skipped, tokens = (self._tokenizer.encode(each, add_special_tokens=False) for each in (before, before + text))
        return list(tokens[len(skipped) :])


class Reading:
    """The model's cache of keys and values. Choices share it, and so does a conversation that goes on."""

    def __init__(self, model: Any) -> None:
        self._model = model
        self._tokens: list[int] = []
        self._pixels = torch.empty(0)
        self._output: Any = None

    def begin(self, inputs: Any) -> list[int]:
        tokens: list[int] = inputs["input_ids"][0].tolist()
        pixels = inputs.get("pixel_values", torch.empty(0)).cpu()
        if not (self._tokens and tokens[: len(self._tokens)] == self._tokens and pixels.equal(self._pixels)):
            self._read(tokens, **inputs)
            self._pixels = pixels
        return tokens

    def logits_after(self, tokens: list[int]) -> torch.Tensor:
        """`tokens` must extend those read so far."""
        if unread := tokens[len(self._tokens) :]:
            ids = torch.tensor([unread], device=self._model.device)
            self._read(tokens, input_ids=ids, cache=self._output.cache)
        logits: torch.Tensor = self._output.logits[0, -1]
        return logits

    def _read(self, tokens: list[int], **inputs: Any) -> None:
        self._tokens = []  # a pass that fails leaves the cache half written
        self._output = self._model(**inputs, use_cache=True, logits_to_keep=1)
        self._tokens = tokens


def _load(source: str) -> tuple[Any, Any]:
    if source.startswith("/") and not Path(source).is_dir():
        raise InputError(f"There is no folder {source}.")
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    try:
        model, processor = cache_first(source, _from_pretrained)
    except (OSError, ValueError) as error:
        unreachable = error.__cause__ and not isinstance(error.__cause__, RepositoryNotFoundError)
        raise (ServiceError if unreachable else InputError)(f"Cannot load hf/{source}: {error}") from None
    if hasattr(getattr(processor, "image_processor", None), "do_image_splitting"):
        processor.image_processor.do_image_splitting = False  # it would enlarge a small frame and cut it into 13
    return model, processor


def _from_pretrained(source: str, **progress: Any) -> tuple[Any, Any]:
    """Runs no code from the repository, and reads weights only from safetensors."""
    config = transformers.AutoConfig.from_pretrained(source, trust_remote_code=False)
    sees = type(config) in transformers.MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING
    kind: Any = transformers.AutoModelForImageTextToText if sees else transformers.AutoModelForCausalLM
    reader: Any = transformers.AutoProcessor if sees else transformers.AutoTokenizer
    processor = reader.from_pretrained(source, trust_remote_code=False)
    device = "auto" if torch.cuda.is_available() else "cpu"
    model = kind.from_pretrained(
        source, dtype=_dtype(), device_map=device, use_safetensors=True, trust_remote_code=False, **progress
    )
    return model, processor


def _dtype() -> torch.dtype:
    if torch.cuda.is_available():
        return torch.bfloat16 if torch.cuda.is_bf16_supported(including_emulation=False) else torch.float16
    return cpu_dtype()


def _revision(source: str) -> object:
    """Changes when the weights do: a commit of the hub, or the age of a folder."""
    if source.startswith("/"):
        return max(path.stat().st_mtime for path in Path(source).iterdir())
    return Path(str(try_to_load_from_cache(source, "config.json"))).parent.name
