import io

import numpy as np
import pandas as pd
import pytest

from cgpfc_cli.analysis.model_file import SavedModel
from tests.support import TRAPS, invoke


@pytest.mark.parametrize(("model", "samples"), [("plain", "new.csv"), ("counts", "counts_new.csv")])
def test_a_released_model_predicts_as_it_did(released, model, samples):
    before = pd.read_csv(released / model / "new-predictions.csv")
    printed = invoke("predict", released / model / "model.json", TRAPS / samples).stdout
    pd.testing.assert_frame_equal(pd.read_csv(io.StringIO(printed))[before.columns], before)


def predicted(model, file, *options):
    return pd.read_csv(io.StringIO(invoke("predict", model / "model.json", file, *options).stdout))


def test_a_released_model_declines_a_shifted_batch_until_it_adapts(released):
    table = predicted(released / "plain", TRAPS / "new_shifted.csv")
    assert table.prediction.isna().all()
    assert table.reason.notna().all()
    adapted = predicted(released / "plain", TRAPS / "new_shifted.csv", "--adapt")
    assert adapted.prediction.tolist() == ["case"] * 20 + ["ctrl"] * 20


def test_a_released_model_predicts_each_sound_sample_alone_as_it_did(released):
    model = SavedModel.load(released / "plain/model.json").model
    before = pd.read_csv(released / "plain/new-predictions.csv").prediction
    X = pd.read_csv(TRAPS / "new.csv", index_col=0)
    alone = np.vstack([model.predict_proba(X.iloc[[at]]) for at in range(len(X))])
    assert not np.isnan(alone).any()
    assert np.take(model.classes, alone.argmax(axis=1)).tolist() == before.tolist()


@pytest.mark.parametrize(
    ("file", "odd"), [("new_mixed", range(20, 30)), ("new_shifted", range(40))]
)
def test_a_released_model_declines_only_the_odd_samples(released, tmp_path, file, odd):
    tables = [pd.read_csv(TRAPS / f"{name}.csv", index_col=0) for name in (file, "new")]
    pd.concat([tables[0].add_prefix("odd", axis=0), tables[1]]).to_csv(tmp_path / "both.csv")
    table = predicted(released / "plain", tmp_path / "both.csv")
    assert table.index[table.prediction.isna()].tolist() == list(odd)


def test_a_released_model_of_counts_declines_an_empty_library_and_a_logged_one(released, tmp_path):
    X = pd.read_csv(TRAPS / "counts_new.csv", index_col=0).astype(float)
    X.iloc[0], X.iloc[1] = 0, np.log2(X.iloc[1] + 1)
    X.to_csv(tmp_path / "new.csv")
    reasons = predicted(released / "counts", tmp_path / "new.csv").reason
    assert ("failed library" in reasons[0], "logged" in reasons[1]) == (True, True)
    assert reasons[2:].isna().all()
