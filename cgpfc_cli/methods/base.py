"""What every estimator does with its parameters and input before it fits."""

from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pydantic import ValidationError
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import Tags, assert_all_finite
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, check_X_y, validate_data

from cgpfc_cli.matrices import is_surely_finite
from cgpfc_cli.parameters import parameter_model
from cgpfc_cli.preprocessing.imputation import impute


class Training(NamedTuple):
    """A checked training set. `X` may be the caller's array: never write to it."""

    X: np.ndarray  # (samples, features) float64, C order, writable, nothing missing
    y: np.ndarray  # (samples,) int64 positions in `classes`
    classes: np.ndarray


def _require_distinct_names(X: Any) -> None:
    """Models name their features, and scikit-learn 1.8 lets two share a name."""
    if hasattr(X, "columns") and not (names := pd.Index(X.columns)).is_unique:
        repeated = names[names.duplicated()][0]
        raise ValueError(f"X has several columns named {repeated!r}. Give each its own name.")


def _floats(X: Any) -> np.ndarray | None:
    """The values, if they need no conversion. Checking each column takes longer than many a fit."""
    is_table = isinstance(X, pd.DataFrame) and set(X.dtypes.tolist()) == {np.dtype(float)}
    X = X.to_numpy() if is_table else X
    return X if type(X) is np.ndarray and X.ndim == 2 and X.dtype == float and X.size else None


def _for_kernels(X: np.ndarray) -> np.ndarray:
    """Any other layout, or a read-only array, would make Numba compile each kernel again."""
    with suppress(ValueError):  # pandas only marks its view as read-only, so that needs no copy
        (X := X.view()).flags.writeable = True
    return np.require(X, requirements=["C", "W"])


@lru_cache(maxsize=16)
def _numbered(n_features: int) -> list[str]:
    return [f"x{i}" for i in range(n_features)]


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
        _require_distinct_names(X)
        X, y = self._checked(X, y)
        if not is_surely_finite(X):
            assert_all_finite(X, allow_nan=True, input_name="X")
            X = impute(X, X)
        classes, codes = np.unique(y, return_inverse=True)
        if len(classes) < 2:
            raise ValueError(f"y has only one class, {str(classes[0])!r}; at least two are needed.")
        return Training(_for_kernels(X), codes.astype(np.int64), classes)

    def _new_samples(self, X: Any) -> np.ndarray:
        """Samples to transform or predict, checked against the fitted features; may hold NaN."""
        check_is_fitted(self)
        if (values := _floats(X)) is None or not is_surely_finite(values):
            return validate_data(self, X, dtype=float, ensure_all_finite="allow-nan", reset=False)
        validate_data(self, X, reset=False, skip_check_array=True)
        return values

    def _checked(self, X: Any, y: Any) -> tuple[np.ndarray, np.ndarray]:
        if (values := _floats(X)) is None:
            values, y = validate_data(self, X, y, dtype=float, ensure_all_finite=False)
        else:
            validate_data(self, X, y, skip_check_array=True)
            if type(y) is np.ndarray and y.dtype == np.int64 and y.shape == (len(values),):
                return values, y  # as experiments give them
            values, y = check_X_y(values, y, ensure_all_finite=False, estimator=self)
        check_classification_targets(y)
        return values, y

    def _feature_names(self) -> list[str]:
        names = getattr(self, "feature_names_in_", None)
        return list(_numbered(self.n_features_in_) if names is None else names)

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
