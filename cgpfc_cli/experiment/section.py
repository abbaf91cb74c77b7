"""The base of every part of a config."""

from collections.abc import Collection, Iterable
from typing import Annotated, Any, get_args

from pydantic import BaseModel, ConfigDict, StringConstraints, model_validator

from cgpfc_cli.errors import suggestion

Name = Annotated[str, StringConstraints(min_length=1, max_length=200)]


def require_known(names: Iterable[object], choices: Collection[str], what: str) -> None:
    for name in names:
        if name not in choices:
            raise ValueError(f"Unknown {what} {name!r}. {suggestion(name, choices)}")


def require_keys(given: dict[Any, Any], model: type[BaseModel]) -> None:
    """Refuse unknown keys, and `yes` or `no` where pydantic would read it as 1 or 0."""
    require_known(given, model.model_fields, "key")
    for key, value in given.items():
        kind = model.model_fields[key].annotation
        if isinstance(value, bool) and bool not in (kind, *get_args(kind)):
            raise ValueError(f"{key} cannot be true or false. Quote it if it is text.")


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    @classmethod
    def _expanded(cls, given: Any) -> Any:
        """The full form of what may be written short."""
        return given

    @model_validator(mode="before")
    @classmethod
    def _checked(cls, given: Any) -> Any:
        given = cls._expanded(given)
        if isinstance(given, dict):
            require_keys(given, cls)
            return {key: value for key, value in given.items() if value is not None}  # left empty
        return given
