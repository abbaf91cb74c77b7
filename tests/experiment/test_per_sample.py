"""Work that is done once a matrix gives what each fit would have worked out itself."""

import numpy as np
import pytest

from cgpfc_cli.experiment.config_file import load_config
from cgpfc_cli.experiment.experiment import Experiment
from cgpfc_cli.experiment.parts import derived_key
from cgpfc_cli.experiment.runner import _per_sample
from cgpfc_cli.experiment.worker import perform
from cgpfc_cli.methods.catalogue import METHODS
from cgpfc_cli.methods.formula_classifier.ranking import rank_scores
from tests.support import expression, write_config


@pytest.mark.parametrize("derive", {m.per_sample for m in METHODS.values()} - {None})
def test_no_row_depends_on_another(derive):
    X = np.random.default_rng(0).normal(size=(40, 3000)).round(2)
    np.testing.assert_array_equal(derive(X), [derive(row[None])[0] for row in X])


@pytest.mark.parametrize(
    ("keys", "share_missing", "is_shared"),
    [
        ({}, 0, True),
        ({}, 0.05, False),
        ({"keep_top": 60}, 0, False),
        ({"standardise": True}, 0, False),
    ],
)
def test_ranks_are_shared_only_where_a_split_changes_no_value(
    tmp_path, keys, share_missing, is_shared
):
    X, y = expression(40, 300, effect=1)
    X = X.mask(np.random.default_rng(0).random(X.shape) < share_missing)
    dataset = {"source": "toy.csv", "label": "diagnosis", **keys}
    config = load_config(write_config(tmp_path, (X, y), datasets=[dataset], methods=["formula"]))
    experiment = Experiment(config, config, tmp_path / "out")
    task, cohort = experiment.tasks[0], experiment.cohorts["toy"]
    matrices, key = {cohort.checksum: cohort.X}, derived_key(cohort.checksum, rank_scores)
    derived = _per_sample(experiment.tasks, matrices)
    assert list(derived) == [key] * is_shared

    alone = perform(matrices, task, {}).records
    assert alone
    assert perform(matrices | derived, task, {}).records == alone
    if not share_missing:  # another data set on the same matrix may have caused them to be made
        misplaced = {key: rank_scores(cohort.X)[::-1]}
        assert (perform(matrices | misplaced, task, {}).records != alone) == is_shared
