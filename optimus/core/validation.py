"""Checks of structured input, with errors that name the field."""

from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from optimus.core.errors import InputError

Model = TypeVar("Model", bound=BaseModel)


def validated(model: type[Model], data: Any) -> Model:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, fault['loc'])) or 'input'}: {fault['msg']}" for fault in error.errors())
        raise InputError("; ".join(faults)) from None
