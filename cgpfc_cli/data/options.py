"""What a user can say about how a file is to be read."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator

Orientation = Literal["samples-in-rows", "genes-in-rows"]


class ReadOptions(BaseModel):
    """Each field is a keyword of `load_dataset`, a config key and a flag `--<field>`."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    label: str | None = Field(
        default=None, description="The column or metadata field that holds the classes."
    )
    labels: str | None = Field(
        default=None,
        description="A sample sheet, GEO series matrix or CLS file that holds the classes.",
    )
    groups: str | None = Field(
        default=None,
        description="The column or field, such as a patient id, whose samples share a fold.",
    )
    batch: str | None = Field(
        default=None, description="The column or field that holds the batch, run, plate or site."
    )
    orientation: Orientation | None = Field(
        default=None, description="What the rows are, where the file does not show it."
    )
    sheet: str | None = Field(
        default=None,
        description="The worksheet, R or MATLAB variable, or h5ad layer with the values.",
    )
    values: str | None = Field(
        default=None, description="The block of columns, or a long table's column, with the values."
    )
    missing: tuple[str, ...] = Field(
        default=(), description="One more marker of a missing cell, such as ND or -999."
    )
    gene_map: str | None = Field(default=None, description="A table of probes and their genes.")
    decimal: Literal[".", ","] | None = Field(
        default=None, description="The decimal mark, where numbers such as 1,234 leave it open."
    )
    ignore: tuple[str, ...] = Field(
        default=(), description="A column or row to leave out, such as a covariate or a bad sample."
    )
    keep: tuple[str, ...] = Field(
        default=(), description="A numeric column or row to use although it looks like annotation."
    )

    @field_validator("ignore", "keep", "missing", mode="before")
    @classmethod
    def _one_or_several(cls, value: object) -> object:
        return (value,) if isinstance(value, str | int | float) else value

    @property
    def roles(self) -> list[str]:
        """The fields that the user has given a part."""
        return [name for name in (self.label, self.groups, self.batch) if name]
