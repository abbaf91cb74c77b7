"""An estimator's settings, as a config gives them."""

import json
import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pydantic import ValidationInfo

from cgpfc_cli.experiment.section import require_keys
from cgpfc_cli.methods import outside
from cgpfc_cli.methods.adapter import Settings
from cgpfc_cli.parameters import parameter_model

logger = logging.getLogger(__name__)


def folder_of(info: ValidationInfo) -> Path:
    """Where the config's paths start from."""
    return (info.context or {}).get("folder", Path())


def completed(
    built_in: Callable[..., Any] | None, given: Settings, info: ValidationInfo
) -> Settings:
    """Every setting of a built-in estimator or classifier, checked, with the defaults filled in.

    Outside code is only located here, so that reading a config runs none of it.
    """
    if any(key.split("__")[-1] == "random_state" for key in given):
        raise ValueError("random_state follows from the experiment's seeds; remove it.")
    given = outside.mapped(given, lambda reference: outside.located(reference, folder_of(info)))
    if built_in is None:
        return json.loads(json.dumps(given, default=str))  # YAML also has dates and sets
    for key in sorted(given.keys() & getattr(built_in, "retired_settings", ())):
        del given[key]
        if not (info.context or {}).get("is_stored"):
            logger.warning(
                "%s no longer has the setting %s; it is left out.", built_in.__name__, key
            )
    model = parameter_model(built_in)
    require_keys(given, model)
    code = {key: value for key, value in given.items() if outside.references({key: value})}
    plain = model.model_validate({key: given[key] for key in given if key not in code})
    return plain.model_dump(mode="json", exclude={"random_state"}) | code
