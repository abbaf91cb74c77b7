"""`model.json`: a formula model, and what validating it needs to know of its training."""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from cgpfc_cli.data import names
from cgpfc_cli.data.fingerprints import Fingerprints
from cgpfc_cli.errors import InputError
from cgpfc_cli.files import check_format
from cgpfc_cli.methods.formula_classifier.model import FormulaModel
from cgpfc_cli.methods.formula_classifier.reference import Ranges
from cgpfc_cli.methods.formula_classifier.scatter import guessed_scatter
from cgpfc_cli.preprocessing.steps import Step

FORMAT = 2
MAX_BYTES = 200_000_000
_FOR_READING = ("features", "classes")  # the other entries are long, and take a line each

_Share = Annotated[float, Field(ge=0, le=1)]


class _Checked(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class _Record(_Checked):
    effects: dict[str, list[_Share]]
    fingerprints: Fingerprints


@dataclass(frozen=True)
class SavedModel:
    """`effects` has each gene's AUC for each class. Format 1 has neither those nor fingerprints."""

    model: FormulaModel
    effects: dict[str, list[float]] | None = None
    fingerprints: Fingerprints | None = None

    def to_json(self) -> str:
        assert self.fingerprints is not None
        record = {"effects": self.effects, "fingerprints": self.fingerprints.model_dump()}
        entries = [
            f'"{key}": {json.dumps(value, indent=1 if key in _FOR_READING else None)}'
            for key, value in ({"format_version": FORMAT} | self.model.to_dict() | record).items()
        ]
        return "{\n" + ",\n".join(entries) + "\n}\n"

    def to_python(self) -> str:
        """The model as a module that needs only NumPy, and matches names as `predict` does."""
        return self.model.to_python(names)

    @classmethod
    def load(cls, path: Path) -> Self:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is larger than a model may be ({MAX_BYTES:,} bytes).")
        advice = "Give the model.json that `cgpfc analyze` wrote, and then the samples."
        try:
            content = dict(json.loads(path.read_bytes()))
            found = content.pop("format_version")
        except (ValueError, TypeError, KeyError, RecursionError):
            raise InputError(f"{path} is not a model, or is cut short. {advice}") from None
        check_format(path, found, FORMAT)
        try:
            return cls(_from_format_1(content)) if found == 1 else cls._from_content(content)
        except ValidationError as error:
            first = error.errors()[0]
            place = ".".join(map(str, first["loc"]))
            raise InputError(f"{path}: {place}: {first['msg']}. {advice}") from None
        except InputError as error:
            raise InputError(f"{path}: {error}") from None

    @classmethod
    def _from_content(cls, content: dict[str, Any]) -> Self:
        record = _Record.model_validate({k: content.pop(k, None) for k in _Record.model_fields})
        model, fingerprints = FormulaModel.from_dict(content), record.fingerprints
        if model.training is None:
            raise InputError("Model, training: Field required.")
        for name in model.features:
            if len(record.effects.get(name, ())) != len(model.classes):
                raise InputError(f"effects: {name!r} needs one for each class.")
        if max(fingerprints.first + fingerprints.second, default=-1) >= len(model.training.genes):
            raise InputError("fingerprints: a pair names a gene that training did not have.")
        return cls(model, record.effects, fingerprints)


class _Preprocessing(_Checked):
    normalise: Literal["log-cpm", "none"]
    # The least and greatest training value of each of the model's features, after normalising.
    ranges: dict[str, tuple[float, float]]
    # Every training feature in order, with its share of the reads if the values are counts.
    training_features: dict[str, _Share | None]


class _Format1(_Checked):
    preprocessing: _Preprocessing


def _from_format_1(content: dict[str, Any]) -> FormulaModel:
    known = _Format1(preprocessing=content.pop("preprocessing", None)).preprocessing
    model = FormulaModel.from_dict(content)
    position = {name: at for at, name in enumerate(known.training_features)}
    for name in model.features:
        if name not in known.ranges or name not in position:
            raise InputError(f"preprocessing lacks the feature {name!r}.")
    panel, is_counts = [position[name] for name in model.features], known.normalise == "log-cpm"
    low, high = np.reshape([known.ranges[name] for name in model.features], (-1, 2)).T
    # The number of samples was not kept. Few leave narrow ranges, which new ones often exceed.
    had_many = len(panel) > 0 and np.median((high - low) / model.scaling.spread) > 2.2
    margin = 0.3 + 1 / max(len(panel), 1)
    reads = [share or 0.0 for share in known.training_features.values()] if is_counts else []
    ranges = Ranges(
        panel, low.tolist(), high.tolist(), (-margin, 1 + margin), 0.11 if had_many else 0.4, reads
    )
    training = model.reference._replace(
        genes=list(position), panel=panel, variety=0.02 * (len(position) >= 50), ranges=ranges
    )
    if panel:
        scatter = guessed_scatter(
            model.scaling.centre, model.scaling.spread, model.new_judge().slopes
        )
        training = training._replace(scatter=scatter)
    return replace(model, training=training, steps=(Step("log-cpm", {}),) * is_counts)
