"""`model.json`: a formula model, and what new samples need before it applies."""

import inspect
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError
from scipy.stats import rankdata

from cgpfc_cli.analysis.fingerprints import Fingerprints
from cgpfc_cli.errors import InputError
from cgpfc_cli.files import check_format
from cgpfc_cli.methods.formula_classifier.model import FormulaModel
from cgpfc_cli.preprocessing.library_size import log_cpm

FORMAT = 1
MAX_BYTES = 200_000_000

_FROM_COUNTS = f'''

{inspect.getsource(log_cpm)}

construct_from_log_cpm = construct


def construct(samples):
    """`samples` maps every gene that was counted, and nothing else, to its raw counts."""
    names = list(samples.keys())
    counts = np.column_stack([samples[name] for name in names]).astype(np.float64)
    return construct_from_log_cpm(dict(zip(names, log_cpm(counts).T)))
'''


def class_aucs(values: np.ndarray, y: np.ndarray, n_classes: int) -> list[float]:
    """For each class, how often its values are above the others'; NaN if unknown."""
    present = ~np.isnan(values)
    ranks, y = rankdata(values[present]), y[present]
    sizes = np.bincount(y, minlength=n_classes)
    wins = np.bincount(y, ranks, n_classes) - sizes * (sizes + 1) / 2
    with np.errstate(invalid="ignore"):
        return (wins / (sizes * (len(y) - sizes))).round(3).tolist()


class Preprocessing(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    normalise: Literal["log-cpm", "none"]
    # The least and greatest training value of each of the model's features, after normalising.
    ranges: dict[str, tuple[float, float]]
    # Every training feature in order, with its share of the reads if the values are counts.
    training_features: dict[str, Annotated[float, Field(ge=0, le=1)] | None]
    fingerprints: Fingerprints | None = None
    effects: dict[str, list[float]] | None = None


@dataclass(frozen=True)
class SavedModel:
    model: FormulaModel
    preprocessing: Preprocessing

    @classmethod
    def of(
        cls,
        model: FormulaModel,
        X: np.ndarray,
        features: list[str],
        counts: np.ndarray | None,
        y: np.ndarray,
    ) -> Self:
        """`X` is what the model was fitted on; `counts` is the same before log-CPM, if any."""
        column = {name: at for at, name in enumerate(features)}
        used = {name: X[:, column[name]] for name in model.features}
        shares: list[float | None] = [None] * len(features)
        if counts is not None:
            reads = np.nansum(counts, axis=0)
            shares = [float(f"{share:.3g}") for share in reads / (reads.sum() or 1)]
        preprocessing = Preprocessing(
            normalise="none" if counts is None else "log-cpm",
            ranges={name: (np.nanmin(values), np.nanmax(values)) for name, values in used.items()},
            training_features=dict(zip(features, shares, strict=True)),
            fingerprints=Fingerprints.of(X if counts is None else counts),
            effects={
                name: np.nan_to_num(class_aucs(values, y, len(model.classes)), nan=0.5).tolist()
                for name, values in used.items()
            },
        )
        return cls(model, preprocessing)

    def to_json(self) -> str:
        preprocessing = self.preprocessing.model_dump(mode="json")
        content = {"format_version": FORMAT, **self.model.to_dict(), "preprocessing": preprocessing}
        return json.dumps(content, indent=1, ensure_ascii=False) + "\n"

    def to_python(self) -> str:
        """The model as a module that needs only NumPy."""
        source = self.model.to_python()
        return source + _FROM_COUNTS if self.preprocessing.normalise == "log-cpm" else source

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
            preprocessing = Preprocessing.model_validate(content.pop("preprocessing", None))
            model = FormulaModel.from_dict(content)
        except ValidationError as error:
            first = error.errors()[0]
            place = ".".join(map(str, ("preprocessing", *first["loc"])))
            raise InputError(f"{path}: {place}: {first['msg']}. {advice}") from None
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        for name in model.features:
            if name not in preprocessing.ranges or name not in preprocessing.training_features:
                raise InputError(f"{path}: preprocessing lacks the feature {name!r}.")
        return cls(model, preprocessing)
