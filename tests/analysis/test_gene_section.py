"""The gene table of an analysis, on data where the truth is known."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.preprocessing import scale

from cgpfc_cli.analysis.gene_section import gene_blocks, gene_list
from cgpfc_cli.report.document import Notice, Table

NAMES = [f"g{at}" for at in range(500)]


def logs(n_classes=2):
    y = np.arange(60) % n_classes
    return np.random.default_rng(2).normal(12, 0.5, (60, len(NAMES))), y


def section(X, y, groups=None, batches=None):
    classes = list("abc")[: y.max() + 1]
    findings = SimpleNamespace(
        cohort=SimpleNamespace(
            X=X,
            y=y,
            groups=groups,
            batches=batches,
            classes=classes,
            features=NAMES,
            is_log_cpm=False,
        ),
        data=SimpleNamespace(descriptions=pd.Series([f"about {n}" for n in NAMES], NAMES)),
        model=SimpleNamespace(features=["g0", "g299"]),
        model_fits=lambda: [(None, None, {"features": used}) for used in ([0], [0, 1])],
    )
    genes = gene_list(findings)
    return genes.set_index("gene"), list(gene_blocks(findings, genes))


@pytest.mark.parametrize("prepared", [np.asarray, np.exp2])
def test_a_row_gives_direction_fold_change_and_description(prepared):
    X, y = logs()
    X[:, :2] += [2, -1] * y[:, None]
    genes, blocks = section(prepared(X), y)
    assert list(genes.index[:2]) == ["g0", "g1"]
    assert "g299" not in genes.index
    assert list(genes.direction[:2]) == ["up in b", "up in a"]
    assert list(genes.fold_change[:2]) == pytest.approx([4, 2], rel=0.25)
    assert list(genes.model_frequency[:2]) == [1, 0.5]
    row = dict(zip(blocks[-1].columns, blocks[-1].rows[0], strict=True))
    assert (row["Description"], row["Selected (%)"], row["In model"]) == ("about g0", "100", "yes")


def test_of_three_classes_the_one_that_stands_out_is_named():
    X, y = logs(3)
    X[:, 0] += np.array([0, 1, -3])[y]
    genes, _ = section(X, y)
    assert tuple(genes.loc["g0", ["direction", "highest_in"]]) == ("down in c", "b")


def test_the_page_has_the_list_and_the_file_every_supported_gene():
    X, y = logs()
    X[:, :80] += y[:, None]
    genes, blocks = section(X, y)
    assert set(NAMES[:80]) <= set(genes.index)
    assert genes.q_value.max() <= 0.1
    assert [row[0] for row in blocks[-1].rows] == list(genes.index[genes.in_stable_list])
    assert len(blocks[-1].rows) == 50


@pytest.mark.parametrize("prepared", [scale, lambda X: X * np.log10(2), lambda X: expit(X - 12)])
def test_values_that_may_not_be_log2_get_a_difference_and_no_fold_change(prepared):
    X, y = logs()
    X[:, 0] += 2 * y
    values = prepared(X)
    genes, blocks = section(values, y)
    assert genes.fold_change.isna().all()
    expected = values[y == 1, 0].mean() - values[y == 0, 0].mean()
    assert genes.difference["g0"] == pytest.approx(expected, rel=0.03)
    assert "Difference" in blocks[-1].columns


def test_a_shift_of_all_genes_is_named_and_is_no_finding():
    X, y = logs()
    genes, blocks = section(X + y[:, None], y)
    assert genes.empty
    assert "higher in b, by about 0.99 " in blocks[1].text


@pytest.mark.parametrize("cause", ["nothing", "batches", "groups"])
def test_without_support_no_gene_is_listed(cause):
    X, y = logs()
    codes = {"batches": np.r_[1 - y[:8], y[8:]], "groups": np.arange(60) % 12}.get(cause)
    if codes is not None:
        X += np.random.default_rng(0).normal(size=X.shape)[codes]
        assert len(section(X, y)[0]) > 20
    genes, blocks = section(X, y, **({} if codes is None else {cause: codes}))
    assert genes.empty
    assert isinstance(blocks[-1], Notice)
    assert not any(isinstance(block, Table) for block in blocks)
