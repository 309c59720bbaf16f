"""A model behind the chat API of OpenAI, which vLLM, Ollama, llama.cpp and `transformers serve` also speak."""

import base64
import io
import os
import re
from dataclasses import replace
from typing import Any, Literal

import openai
from PIL import Image
from pydantic import BaseModel, Field, NonNegativeInt, ValidationError

from optimus.backbones.backbone import Message, Reply, Request
from optimus.backbones.schema import lines_of, schema_of
from optimus.core.errors import InputError, ServiceError
from optimus.core.experience import Frame

# What a server may turn down, by the words in which it does so. The API has no way to ask beforehand.
OPTIONAL = {
    "temperature": r"temperature",
    "max_tokens": r"max_completion_tokens.{0,3} instead",
    "structured output": r"response_format|json_schema|structured output",
    "images": r"image|\bvision|multi-?modal",
}
REJECTIONS = (400, 422, 500)  # llama.cpp turns down an image with 500
THINKING_TOKENS = 4096  # models that insist on max_completion_tokens count their reasoning against it
CHARACTERS_PER_TOKEN = 3  # on the low side, so that a server that counts nothing still reaches the cap
NO_KEY = "no-key-was-set"


class _Said(BaseModel):
    content: str | None = None
    refusal: str | None = None


class _Choice(BaseModel):
    message: _Said
    finish_reason: str | None = None


class _Usage(BaseModel):
    prompt_tokens: NonNegativeInt
    completion_tokens: NonNegativeInt


class _Completion(BaseModel):
    """As much of a response as is read. The client itself checks none of it."""

    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None


class _Offer(BaseModel):
    id: str


class _Listing(BaseModel):
    data: list[_Offer]


class ServedModel:
    """The client finds the server by OPENAI_BASE_URL, and retries 429s, 5xx and lost connections with backoff."""

    def __init__(self, model: str, *, timeout: float, retries: int) -> None:
        key, address = os.getenv("OPENAI_API_KEY", "").strip(), os.getenv("OPENAI_BASE_URL")
        if address is not None and not re.fullmatch(r"https?://[^\s/]+\S*", address):
            raise InputError("OPENAI_BASE_URL must be an address such as http://localhost:8000/v1.")
        if not key and not address:
            raise InputError(f"openai/{model} needs OPENAI_API_KEY, or OPENAI_BASE_URL for a server of your own.")
        self.name, self._model = f"openai/{model}", model
        self._client = openai.OpenAI(api_key=key or NO_KEY, timeout=timeout, max_retries=retries)
        self.origin = str(self._client.base_url.copy_with(userinfo=b"", query=None))
        self._declined: list[str] = []

    def answer(self, request: Request) -> Reply:
        known = len(self._declined)
        content, retries = self._post(request)
        try:
            completion = _Completion.model_validate_json(content)
        except ValidationError:
            raise self._outage(f"its response is no chat completion: {content}") from None
        fallbacks = [f"the server turns down {feature}" for feature in self._declined[known:]]
        fallbacks += [f"the server answered at try {retries + 1}"] if retries else []
        return replace(_reply(completion, request), fallbacks=tuple(fallbacks))

    def models_on_offer(self) -> list[str]:
        """Costs no tokens, so it shows for free whether the server is up and takes the key."""
        try:
            listing = _Listing.model_validate_json(self._client.models.with_raw_response.list().text)
        except openai.OpenAIError as error:
            raise self._outage(str(error)) from None
        except ValidationError:
            raise self._outage("its response is no list of models") from None
        return [self._redacted(model.id) for model in listing.data]

    def _post(self, request: Request) -> tuple[str, int]:
        while True:
            try:
                response = self._client.chat.completions.with_raw_response.create(**self._body(request))
            except openai.APIStatusError as error:
                if not (feature := self._turned_down(error)):
                    raise self._outage(error.message) from None
                self._declined.append(feature)
            except openai.OpenAIError as error:
                raise self._outage(str(error)) from None
            else:
                return self._redacted(response.text), response.retries_taken

    def _body(self, request: Request) -> dict[str, Any]:
        body: dict[str, Any] = {"model": self._model, "messages": [self._message(each) for each in request.messages]}
        if "temperature" not in self._declined:
            body["temperature"] = 0
        if "max_tokens" in self._declined:
            body["max_completion_tokens"] = request.max_tokens + THINKING_TOKENS
        else:
            body["max_tokens"] = request.max_tokens
        if request.form and "structured output" not in self._declined:
            schema = {"name": "answer", "strict": True, "schema": schema_of(request.form)}
            body["response_format"] = {"type": "json_schema", "json_schema": schema}
        return body

    def _message(self, message: Message) -> dict[str, Any]:
        sighted = message.frames and "images" not in self._declined
        return {"role": message.role, "content": list(map(_part, message.parts)) if sighted else message.text()}

    def _turned_down(self, error: openai.APIStatusError) -> str | None:
        if error.status_code not in REJECTIONS:
            return None
        complaint = re.sub(rf"\b{re.escape(self._model)}\b", "", error.message)  # a model may be called "x-vision"
        named = (feature for feature, words in OPTIONAL.items() if re.search(words, complaint, re.IGNORECASE))
        return next((feature for feature in named if feature not in self._declined), None)

    def _outage(self, cause: str) -> ServiceError:
        return ServiceError(f"{self.name} at {self.origin} failed: {self._redacted(cause)!r:.400}")

    def _redacted(self, text: str) -> str:
        """Servers quote a key that they reject. One as short as Ollama's "ollama" is no secret, and may be a word."""
        key = self._client.api_key
        return text.replace(key, "[key]") if len(key) >= 8 else text


def _reply(completion: _Completion, request: Request) -> Reply:
    choice = completion.choices[0]
    text = choice.message.refusal or choice.message.content or ""
    flaw: Literal["cut off", "refused"] | None = None
    if choice.message.refusal or choice.finish_reason == "content_filter":
        flaw = "refused"
    elif choice.finish_reason == "length":
        flaw = "cut off"
    usage = completion.usage or _Usage(
        prompt_tokens=sum(len(message.text()) for message in request.messages) // CHARACTERS_PER_TOKEN,
        completion_tokens=len(text) // CHARACTERS_PER_TOKEN,
    )
    text = lines_of(text, request.form) if request.form else text
    return Reply(text.encode(errors="replace").decode(), usage.prompt_tokens, usage.completion_tokens, flaw)


def _part(part: str | Frame) -> dict[str, Any]:
    if isinstance(part, str):
        return {"type": "text", "text": part}
    Image.fromarray(part).save(png := io.BytesIO(), "PNG")
    address = f"data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"
    return {"type": "image_url", "image_url": {"url": address, "detail": "low"}}
