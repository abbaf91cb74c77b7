"""The valid values of settings, stated as annotations."""

from collections.abc import Callable
from functools import cache
from inspect import signature
from typing import Annotated, Any

import numpy as np
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, create_model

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
