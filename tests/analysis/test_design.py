"""What is decided about batches, sizes and missing cells before any model is fitted."""

import numpy as np
import pandas as pd
import pytest

from cgpfc_cli.analysis.design import Design
from cgpfc_cli.analysis.missingness import missingness
from cgpfc_cli.data.batches import names_batch
from cgpfc_cli.data.dataset import Dataset
from cgpfc_cli.data.ordering import in_value_order
from cgpfc_cli.experiment.cohort import Cohort
from tests.support import expression

ROWS = np.arange(40)
CLASS = ROWS % 2
MOSTLY = np.where(ROWS < 8, 1 - CLASS, CLASS)


def cohort_of(X, y, groups=None):
    return Cohort(X.to_numpy(), y.factorize()[0], groups, y.unique().tolist(), list(X))


def design(n_samples=40, groups=None, named=None, **fields):
    X, y = expression(n_samples)
    data = Dataset("x", X, y, fields=pd.DataFrame(fields, X.index).astype(str))
    return Design.of(data, cohort_of(X, y, groups), named)


@pytest.mark.parametrize(
    "name", ["batch", "Run", "plate_id", "site", "scanDate", "hyb date", "tissue_source_site"]
)
def test_a_batch_that_equals_the_class_is_named(name):
    assert design(**{name: CLASS}).confounded == (name,)


@pytest.mark.parametrize(
    "name", ["tumor_site", "date_of_birth", "platelets", "update", "study_arm"]
)
def test_facts_about_the_patient_are_no_batches(name):
    assert not names_batch(name)


def test_batches_within_the_classes_cannot_be_told_from_them():
    assert design(plate=ROWS % 8).confounded == ("plate",)
    assert design(plate=np.where(ROWS == 0, 1, ROWS % 8)).confounded == ("plate",)


@pytest.mark.parametrize("form", ["%Y-%m-%d", "%d/%m/%Y", "%b %d %Y"])
def test_dates_that_all_differ_count_by_their_month(form):
    days = pd.Timestamp("2020-01-01") + pd.to_timedelta(ROWS + 400 * CLASS, "D")
    assert design(date=days.strftime(form)).confounded == ("date",)


def test_a_run_for_each_sample_or_patient_is_no_batch():
    assert design(run=[f"SRR{row}" for row in ROWS]).batches == ()
    assert design(groups=ROWS % 20, run=ROWS % 20).batches == ()


def test_shuffles_stay_within_every_uneven_field():
    found = design(site=MOSTLY, plate=MOSTLY[::-1], lane=ROWS // 20)
    assert (set(found.batches), found.confounded) == ({"site", "plate"}, ())
    assert found.left_out in found.batches


def test_small_even_batches_cost_no_power():
    assert design(8, batch=np.arange(8) // 4) == Design((), (), 35)


def test_a_named_field_is_a_batch():
    assert design(freezer=MOSTLY).batches == ()
    assert design(named="Freezer", freezer=MOSTLY).batches == ("freezer",)


@pytest.mark.parametrize(("n_samples", "shuffles"), [(6, 9), (8, 34), (10, 24)])
def test_few_labellings_are_all_tried(n_samples, shuffles):
    assert design(n_samples).n_shuffles(None) == shuffles
    assert design(n_samples).n_shuffles(20) == min(shuffles, 20)


def test_the_order_of_samples_owes_nothing_to_the_file():
    X, y = expression()
    mixed = X.sample(frac=1, random_state=0).iloc[:, ::-1]
    one, other = (in_value_order(Dataset("x", table, y[table.index])) for table in (X, mixed))
    assert one.X.index.equals(other.X.index)
    assert one.y.equals(other.y)


@pytest.mark.parametrize(
    ("effect", "gapped_genes", "rate", "expected"),
    [
        (0, 0, 0, (False, False)),
        (0, 3, 1, (True, False)),
        (0, 500, 0.1, (True, False)),
        (3, 30, 0.8, (True, True)),
    ],
)
def test_missing_cells_and_measured_values_are_judged_apart(effect, gapped_genes, rate, expected):
    X, y = expression(n_genes=500, effect=effect)
    chance = np.full(X.shape, 0.05)
    chance[CLASS == 1, 500 - gapped_genes :] += rate
    missing = np.random.default_rng(0).random(X.shape) < chance
    found = missingness(missing, cohort_of(X.mask(missing), y))
    assert (found.pattern_tells, found.values_tell) == expected
    assert (found.by_pattern > 80) == found.pattern_tells
