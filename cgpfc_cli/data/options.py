"""What a user can say about how a file is to be read."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, field_validator

Orientation = Literal["samples-in-rows", "genes-in-rows"]


class ReadOptions(BaseModel):
    """Each field is a config key, a flag, and a keyword that `load_dataset` describes."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    label: str | None = None
    labels: str | None = None
    groups: str | None = None
    batch: str | None = None
    orientation: Orientation | None = None
    sheet: str | None = None
    values: str | None = None
    missing: tuple[str, ...] = ()
    gene_map: str | None = None
    decimal: Literal[".", ","] | None = None
    ignore: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()

    @field_validator("ignore", "keep", "missing", mode="before")
    @classmethod
    def _one_or_several(cls, value: object) -> object:
        return (value,) if isinstance(value, str | int | float) else value

    @property
    def roles(self) -> list[str]:
        """The fields that the user has given a part."""
        return [name for name in (self.label, self.groups, self.batch) if name]
