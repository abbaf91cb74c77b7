import io

import pandas as pd
import pytest

from tests.support import TRAPS, invoke


@pytest.mark.parametrize(("model", "samples"), [("plain", "new.csv"), ("counts", "counts_new.csv")])
def test_a_released_model_predicts_as_it_did(released, model, samples):
    before = pd.read_csv(released / model / "new-predictions.csv")
    printed = invoke("predict", released / model / "model.json", TRAPS / samples).stdout
    pd.testing.assert_frame_equal(pd.read_csv(io.StringIO(printed))[before.columns], before)
