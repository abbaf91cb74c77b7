from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from cgpfc_cli.data.dataset import Dataset
from cgpfc_cli.data.subjects import names_subject, with_subjects


def study(subjects, noise, effect=0.0, n_genes=200, seed=0, **fields):
    """A sample for each entry of `subjects`, whose parity is its class."""
    rng, subjects = np.random.default_rng(seed), np.asarray(subjects)
    values = rng.normal(8, 1, (subjects.max() + 1, n_genes))[subjects]
    values += rng.normal(0, noise, values.shape)
    values[:, :20] += effect * (subjects % 2)[:, None]
    ids = pd.Index([f"S{i}" for i in range(len(subjects))])
    y = pd.Series(np.array(["a", "b"])[subjects % 2], ids, name="class")
    return Dataset("x", pd.DataFrame(values, ids), y, fields=pd.DataFrame(fields, ids).astype(str))


def found(data):
    groups = with_subjects(data).groups
    return None if groups is None else groups.factorize()[0].tolist()


TWICE = np.repeat(np.arange(12), 2).tolist()
ONE_COPY = [0, *range(20)]


@pytest.mark.parametrize(
    ("subjects", "noise"),
    [(TWICE, 0), (TWICE, 0.7), (ONE_COPY, 0.3), (np.repeat(range(6), 5).tolist(), 0.3)],
)
def test_replicates_are_found_from_the_values(subjects, noise):
    data = study(subjects, noise)
    assert found(data) == subjects
    assert "replicates" in with_subjects(data).notes[0]


def test_replicates_are_found_across_library_sizes_and_missing_cells():
    data, rng = study(TWICE, 0.2), np.random.default_rng(0)
    counts = rng.poisson(2**data.X * rng.uniform(0.2, 5, (24, 1)))
    X = pd.DataFrame(counts, data.X.index).mask(rng.random(counts.shape) < 0.3)
    assert found(replace(data, X=X)) == TWICE


@pytest.mark.parametrize("n_samples", [4, 6, 8, 60])
@pytest.mark.parametrize(("effect", "n_genes"), [(0, 3), (0, 10), (0, 200), (30, 200)])
def test_strangers_stay_apart_however_strong_the_signal(n_samples, effect, n_genes):
    assert found(study(range(n_samples), 0, effect, n_genes)) is None


@pytest.mark.parametrize(
    "name", ["mouse", "case_id", "cell_line", "HOST_SUBJECT_ID", "bcr_patient_barcode", "Donor #"]
)
def test_a_subject_is_known_by_its_name_although_the_values_say_nothing(name):
    assert found(study(range(24), 0, **{name: TWICE})) == TWICE


@pytest.mark.parametrize("name", ["case", "patient_age", "mouse_strain", "host", "donor sex"])
def test_facts_about_a_subject_are_not_its_id(name):
    assert not names_subject(name)


def test_a_field_of_any_name_counts_if_its_samples_are_alike():
    unrelated = np.random.default_rng(0).permutation(TWICE)
    assert found(study(TWICE, 1.5, shelf=unrelated)) is None
    assert found(study(TWICE, 1.5, shelf=unrelated, Tier=TWICE)) == TWICE


def test_a_subtype_is_no_subject():
    subtypes = np.repeat(range(6), 12)
    assert found(study(subtypes, 1.5, kind=np.array(list("uvwxyz"))[subtypes])) is None


def test_the_stem_of_the_sample_ids_counts_if_its_samples_are_alike():
    def named(data):
        ids = [f"M{subject}_day{at % 2}" for at, subject in enumerate(TWICE)]
        return Dataset("x", data.X.set_axis(ids), data.y.set_axis(ids))

    assert found(named(study(TWICE, 1.5))) == TWICE
    assert found(named(study(range(24), 0))) is None


def test_a_sample_without_a_subject_stands_alone():
    assert found(study(range(5), 0, patient=["p", "p", "", "", "q"])) == [0, 0, 1, 2, 3]


def test_given_groups_are_joined_unless_they_are_the_sample_ids():
    data = study(ONE_COPY, 0)
    patients = pd.Series([f"P{(at + 1) // 2}" for at in range(21)], data.X.index)
    assert found(replace(data, groups=patients))[:5] == [0, 0, 0, 1, 1]
    assert found(replace(data, groups=data.X.index.to_series())) == list(range(21))
