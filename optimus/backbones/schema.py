"""A form as structured output: the JSON schema to ask a server for, and the lines that its JSON stands for."""

import json
from typing import Any

from optimus.backbones.backbone import Form

LONGEST_ENUM = 250  # OpenAI limits the size of longer ones, and they make every server's grammar slow to compile


def schema_of(form: Form) -> dict[str, Any]:
    row = _object({name: _cell(choices) for name, choices in form.columns.items()})
    return _object({"rows": {"type": "array", "items": row, "minItems": 1, "maxItems": form.rows}})


def lines_of(text: str, form: Form) -> str:
    """Text that does not follow the schema is left as it is: some servers ignore the schema, and the prompt decides."""
    try:
        return "\n".join(" ".join(str(row[name]) for name in form.columns) for row in json.loads(text)["rows"])
    except ValueError, LookupError, TypeError, RecursionError:
        return text


def _cell(choices: tuple[str, ...] | range) -> dict[str, Any]:
    if isinstance(choices, range):
        return {"type": "integer", "minimum": choices[0], "maximum": choices[-1]}
    return {"type": "string", "enum": list(choices)} if len(choices) <= LONGEST_ENUM else {"type": "string"}


def _object(properties: dict[str, Any]) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}
