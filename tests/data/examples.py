"""One small study, which the tests save in many ways."""

import numpy as np
import pandas as pd

X = pd.DataFrame(
    [[1.5, 1234.5, -0.25], [2.5, 20.25, 0.75], [3.125, 987.5, np.nan], [4.5, 1500.75, 1.5]],
    ["a", "b", "c", "d"],
    ["TP53", "NA", "HLA-DRA"],
)
y = pd.Series(["tumor", "normal", "tumor", "normal"], X.index, name="diagnosis")
SAMPLES = pd.concat([y, X], axis=1).rename_axis("sample")
GENES = X.T.rename_axis("gene")
SHEET = "sample,diagnosis\nd,normal\nc,tumor\nb,normal\na,tumor\n"


def assert_is_the_study(data):
    pd.testing.assert_frame_equal(data.X, X, check_like=True)
    assert data.y.to_dict() == y.to_dict()


def noted(data, words):
    return any(words in note for note in data.notes)


def random_study(samples, genes):
    values = np.random.default_rng(0).normal(8, 2, (samples, genes)).round(4)
    return pd.DataFrame(values, [f"p{i}" for i in range(samples)], [f"g{j}" for j in range(genes)])
