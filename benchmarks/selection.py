"""Feature selection beside WEKA and scikit-learn, in CPU time on one thread."""

import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

import numpy as np
import pandas as pd
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.model_selection import LeaveOneOut
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import minmax_scale
from threadpoolctl import threadpool_limits

from cgpfc_cli import CFS, ForwardSelector, load_dataset
from cgpfc_cli.relevance.anova import top_by_f

WEKA = Path("/usr/share/java/weka.jar")
REPEATS = 50


def rows():
    """Yield (work, peer, ratio, target, detail); the ratio is None where the peer is absent."""
    with threadpool_limits(1):
        results = [cfs_row("colon"), cfs_row("srbct"), forward_row()]
    yield from results


def cfs_row(name):
    work = f"CFS on {name}"
    if not (WEKA.exists() and shutil.which("javac")):
        return work, "WEKA", None, 50, "needs Debian's weka and default-jdk packages"
    X, y = samples(name)
    ours = timed(CFS(), X, y, REPEATS, warm=True)
    return work, "WEKA", *compared(ours, weka_cfs(X, y), target=50)


def forward_row(n_genes=60, max_features=3):
    X, y = samples("colon")
    # scikit-learn breaks ties by column, so columns in falling F make both searches the same.
    X = minmax_scale(X[:, top_by_f(X, y, n_genes)])
    ours = timed(ForwardSelector(max_features), X, y, REPEATS, warm=True)
    size = len(ours[1])
    peer = SequentialFeatureSelector(
        KNeighborsClassifier(1), n_features_to_select=size, cv=LeaveOneOut()
    )
    work = f"Forward selection, {size} of {n_genes} colon genes"
    return work, "scikit-learn", *compared(ours, timed(peer, X, y, 1, warm=False), target=500)


def samples(name):
    data = load_dataset(name)
    return np.ascontiguousarray(data.X), np.unique(data.y, return_inverse=True)[1]


def timed(selector, X, y, repeats, *, warm):
    """The mean CPU seconds of a whole `fit`, and the columns that it selects."""
    if warm:
        selector.fit(X, y)
    start = process_time()
    for _ in range(repeats):
        selector.fit(X, y)
    return (process_time() - start) / repeats, selector.get_support(indices=True).tolist()


def weka_cfs(X, y):
    with TemporaryDirectory() as folder:
        table = Path(folder, "samples.csv")
        pd.DataFrame(X).assign(label=[f"class{code}" for code in y]).to_csv(table, index=False)
        command = ["java", "-cp", WEKA, Path(__file__).with_name("TimeCfs.java"), table]
        finished = subprocess.run(command, capture_output=True, text=True)
    assert finished.returncode == 0, finished.stderr
    seconds, *columns = finished.stdout.split()
    return float(seconds), sorted(map(int, columns))


def compared(ours, theirs, target):
    (our_seconds, our_columns), (their_seconds, their_columns) = ours, theirs
    assert our_columns == their_columns, f"the subsets differ: {our_columns}, {their_columns}"
    detail = (
        f"{our_seconds * 1000:.1f} ms against {their_seconds:.1f} s; "
        f"the same {len(our_columns)} genes"
    )
    return their_seconds / our_seconds, target, detail
