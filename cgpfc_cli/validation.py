"""What every estimator does with its parameters and input before it fits."""

from collections.abc import Callable
from functools import cache
from inspect import signature
from typing import Annotated, Any, NamedTuple

import numpy as np
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, create_model
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

# A constructor's annotations are the one statement of valid values, for `fit` and for configs.
Count = Annotated[int, Field(ge=1)]
Natural = Annotated[int, Field(ge=0)]
Share = Annotated[float, Field(ge=0, le=1)]
Positive = Annotated[float, Field(gt=0, allow_inf_nan=False)]
NonNegative = Annotated[float, Field(ge=0, allow_inf_nan=False)]
Seed = Annotated[Any, AfterValidator(np.random.default_rng)]


@cache
def parameter_model(target: Callable[..., Any]) -> type[BaseModel]:
    """A validator of the optional parameters of a class or function, from their annotations."""
    fields: dict[str, Any] = {
        name: (parameter.annotation, parameter.default)
        for name, parameter in signature(target).parameters.items()
        if parameter.default is not parameter.empty
    }
    settings = ConfigDict(extra="forbid", arbitrary_types_allowed=True, validate_default=True)
    return create_model(target.__name__, __config__=settings, **fields)


class Training(NamedTuple):
    """A checked training set. `X` may be the caller's array: never write to it."""

    X: np.ndarray  # (samples, features) float64, C order, writable, nothing missing
    y: np.ndarray  # (samples,) int64 positions in `classes`
    classes: np.ndarray


def training_medians(X: np.ndarray) -> np.ndarray:
    """Each feature's median, which stands in for its missing cells; 0 if it has no values."""
    ordered = np.sort(X, axis=0)  # missing cells sort last
    present = np.count_nonzero(~np.isnan(X), axis=0)
    columns = np.arange(X.shape[1])
    return np.nan_to_num(
        ordered[(present - 1) // 2, columns] / 2 + ordered[present // 2, columns] / 2
    )


def impute(X: np.ndarray, training: np.ndarray) -> np.ndarray:
    """`X` with the medians of `training` in its missing cells; `X` itself if it has none."""
    missing = np.isnan(X)
    return np.where(missing, training_medians(training), X) if missing.any() else X


class Supervised(BaseEstimator):
    """Base of estimators that learn from class labels and accept missing cells."""

    def _training_set(self, X: Any, y: Any) -> Training:
        kind: Any = type(self)
        try:
            parameter_model(kind).model_validate(self.get_params(deep=False))
        except ValidationError as error:
            first = error.errors()[0]
            raise ValueError(
                f"{type(self).__name__}: {first['loc'][0]}={first['input']!r}. {first['msg']}."
            ) from None
        X, y = validate_data(self, X, y, dtype=np.float64, ensure_all_finite="allow-nan")
        check_classification_targets(y)
        classes, codes = np.unique(y, return_inverse=True)
        if len(classes) < 2:
            raise ValueError(f"y has only one class, {str(classes[0])!r}; at least two are needed.")
        # Any other layout would make Numba compile each kernel again.
        return Training(
            np.require(impute(X, X), requirements=["C", "W"]), codes.astype(np.int64), classes
        )

    def _new_samples(self, X: Any) -> np.ndarray:
        """Samples to transform or predict, checked against the fitted features; may hold NaN."""
        check_is_fitted(self)
        return validate_data(self, X, dtype=np.float64, ensure_all_finite="allow-nan", reset=False)

    def _feature_names(self) -> list[str]:
        names = getattr(self, "feature_names_in_", None)
        return [f"x{i}" for i in range(self.n_features_in_)] if names is None else list(names)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.target_tags.required = True
        return tags


class Selector(SelectorMixin, Supervised):
    """Base of selectors: `fit` ends with `return self._keep(columns)`."""

    def _keep(self, columns: Any) -> Any:
        self.support_ = np.zeros(self.n_features_in_, dtype=bool)
        self.support_[columns] = True
        return self

    def _get_support_mask(self) -> np.ndarray:
        check_is_fitted(self)
        return self.support_
