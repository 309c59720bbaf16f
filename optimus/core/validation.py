"""Checks of structured input, with errors that name the field."""

from functools import cache
from typing import Any

from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError

from optimus.core.errors import InputError

FAULTS_SHOWN = 5


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


def validated[T](kind: type[T], data: Any) -> T:
    """`kind` is a model, a dataclass or any other type that pydantic checks."""
    try:
        checked: T = _adapter(kind).validate_python(data)
    except ValidationError as error:
        causes = (fault for fault in error.errors() if fault["type"] != "default_factory_not_called")
        faults = [f"{'.'.join(map(str, fault['loc'])) or 'input'}: {fault['msg']}" for fault in causes]
        more = [f"and {len(faults) - FAULTS_SHOWN:,} more"] * (len(faults) > FAULTS_SHOWN)
        raise InputError("; ".join(faults[:FAULTS_SHOWN] + more)) from None
    return checked


_adapter: Any = cache(TypeAdapter)
