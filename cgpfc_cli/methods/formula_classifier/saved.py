"""The checks on a model that was saved as JSON."""

from itertools import pairwise
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, ValidationError, model_validator

from cgpfc_cli.errors import InputError
from cgpfc_cli.formula.tree import LARGEST
from cgpfc_cli.methods.formula_classifier.reference import QUANTILES

_Weight = Annotated[float, Field(ge=-LARGEST, le=LARGEST)]  # so that no score overflows
_Share = Annotated[float, Field(ge=0, le=1)]


class _Saved(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)


class _Feature(_Saved):
    name: str
    centre: float
    spread: Annotated[float, Field(gt=0)]


class _Term(_Saved):
    weight: _Weight
    formula: str


class _Class(_Saved):
    name: str
    intercept: _Weight
    terms: list[_Term]


class _Step(_Saved):
    step: Literal["fill-low", "fill-high", "log-cpm", "log2"]


class _Ranks(_Saved):
    levels: list[Annotated[float, Field(ge=-3, le=3)]]
    likeness: _Share
    are_ratios: bool
    quantiles: list[float]


class _Ranges(_Saved):
    columns: list[NonNegativeInt]
    low: list[float]
    high: list[float]
    bounds: Annotated[tuple[float, float], Field(strict=False)]
    drift: Annotated[float, Field(ge=0)]
    reads: list[_Share]


class _Scatter(_Saved):
    means: Annotated[list[list[float]], Field(min_length=2)]
    factors: Annotated[list[list[float]], Field(max_length=20)]
    noise: list[Annotated[float, Field(gt=0)]]
    units: list[Annotated[float, Field(gt=0)]]
    is_guessed: bool = False


class _HeldOut(_Saved):
    means: list[list[_Weight]]
    deviation: Annotated[float, Field(gt=0)]
    priors: list[_Weight]


class _Size(_Saved):
    genes: Annotated[int, Field(ge=1)]
    accuracy: _Share


class _Training(_Saved):
    genes: list[str]
    variety: _Share
    ranks: _Ranks | None
    ranges: _Ranges | None
    held_out: _HeldOut | None
    sizes: list[_Size]
    scatter: _Scatter | None = None

    @model_validator(mode="after")
    def _fit_together(self) -> Self:
        n_genes, ranks, ranges = len(self.genes), self.ranks, self.ranges
        if ranks and (
            len(ranks.levels) != n_genes
            or len(ranks.quantiles) not in (0, len(QUANTILES))
            or any(lower > upper for lower, upper in pairwise(ranks.quantiles))
        ):
            raise ValueError("ranks do not fit the genes")
        if ranges and (
            not len(ranges.columns) == len(ranges.low) == len(ranges.high)
            or max(ranges.columns, default=-1) >= n_genes
            or len(ranges.reads) not in (0, n_genes)
        ):
            raise ValueError("ranges do not fit the genes")
        if scatter := self.scatter:
            rows = [*scatter.means, *scatter.factors, scatter.noise, scatter.units or scatter.noise]
            if not ranges or set(map(len, rows)) != {len(ranges.columns)}:
                raise ValueError("scatter does not fit the ranges")
        return self


class Content(_Saved):
    features: list[_Feature]
    classes: Annotated[list[_Class], Field(min_length=2)]
    preprocessing: list[_Step] = []
    training: _Training | None = None


def checked(saved: Any) -> Content:
    """Raises `InputError`, naming the entry at fault."""
    try:
        content = Content.model_validate(saved)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) or "top level"
        problem = "Expected an object" if first["type"] == "model_type" else first["msg"]
        raise InputError(f"Model, {place}: {problem}.") from None
    features = _distinct([feature.name for feature in content.features], "features")
    _distinct([entry.name for entry in content.classes], "classes")
    if training := content.training:
        if unlisted := sorted(features - _distinct(training.genes, "training.genes")):
            raise InputError(f"Model, training.genes: {unlisted[0]!r} is a feature, so list it.")
        if training.scatter and training.ranges:
            watched = {training.genes[at] for at in training.ranges.columns}
            if not features <= watched or len(training.scatter.means) != len(content.classes):
                raise InputError("Model, training.scatter: Expected each class and each feature.")
        if held_out := training.held_out:
            lengths = {len(held_out.priors), len(held_out.means), *map(len, held_out.means)}
            if lengths != {len(content.classes)}:
                raise InputError("Model, training.held_out: Expected a number for each class.")
    return content


def _distinct(names: list[str], place: str) -> set[str]:
    seen = set()
    for name in names:
        if name in seen:
            raise InputError(f"Model, {place}: {name!r} is listed twice.")
        seen.add(name)
    return seen
