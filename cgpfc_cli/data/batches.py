"""Fields that say where or when a sample was processed."""

import re
import warnings
from collections.abc import Sequence

import numpy as np
import pandas as pd

from cgpfc_cli.data.dataset import Dataset
from cgpfc_cli.data.names import find_name
from cgpfc_cli.errors import InputError, suggestion

_BATCH = re.compile(
    r"\w*batch\w*|(seq|sequencing|ms|pcr)?run(id|no)?|plate(id|no)?|site(id)?|cent(er|re)(id)?"
    r"|(scan|run|hyb)?date|lane|flowcell|chip|beadchip|sentrix|slide|plex|lab|laboratory|hospital"
    r"|institut(e|ion)|instrument|scanner|sequencer|operator|technician|platform|study|dataset"
)
# The site of a tumour and the date of a death belong to the patient, not to the laboratory.
_OF_THE_PATIENT = re.compile(
    r"body|tumou?r|primary|anatomic\w*|biopsy|metasta\w*|disease|organ|lesion|injection|germinal"
    r"|birth|death|follow\w*|relapse|recurrence|progression|diagnosis|age|arm|group|count|status"
)
_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?[./-]\w{1,9}[./-]\d{2,4}\b|\w{3,9} \d\d?,? \d{4}")


def name_words(name: str) -> list[str]:
    """`scanDate`, `Scan date 2` and `SCAN_DATE` all give scan and date."""
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def names_batch(name: str) -> bool:
    """Whether a field's name says batch, run, plate, site, date or the like."""
    words = name_words(name)
    return any(map(_BATCH.fullmatch, words)) and not any(map(_OF_THE_PATIENT.fullmatch, words))


def batch_field(data: Dataset, name: str) -> str:
    """The field that the user means by `name`."""
    found = find_name(name, data.fields)
    if found is None:
        advice = suggestion(name, data.fields) if data.fields.shape[1] else ""
        raise InputError(f"--batch: the samples have no column or field {name!r}. {advice}".strip())
    return found


def batch_codes(data: Dataset, names: str | Sequence[str]) -> np.ndarray:
    """Each sample's batch, as a code. Samples share one if they agree in all of these fields."""
    fields = [batch_field(data, name) for name in ([names] if isinstance(names, str) else names)]
    levels = [batch_levels(data.fields[field]) for field in fields]
    return pd.MultiIndex.from_arrays(levels).factorize()[0]


def batch_levels(values: pd.Series) -> pd.Series:
    """The field's values. Dates that few samples share give way to their months or years."""
    if is_shared(values) or not values[values != ""].str.match(_DATE).all():
        return values
    with warnings.catch_warnings(action="ignore"):  # of guessing the format
        readings = [
            pd.to_datetime(values, errors="coerce", dayfirst=day_first, utc=True)
            for day_first in (False, True)
        ]
    dates = max(readings, key=pd.Series.count)
    periods = (dates.dt.strftime(unit).fillna("") for unit in ("%Y-%m-%d", "%Y-%m", "%Y"))
    return next(filter(is_shared, periods), values)


def is_shared(levels: pd.Series) -> bool:
    """Whether a level has two samples on average. The run of a sequence archive has one."""
    return levels.nunique() <= len(levels) / 2
