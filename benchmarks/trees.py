"""The compiled decision tree and random forest beside scikit-learn's, in CPU time on one thread."""

from time import process_time

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import StratifiedKFold
from sklearn.tree import DecisionTreeClassifier

from benchmarks.selection import samples
from cgpfc_cli.methods.scoring.classifiers import decision_tree, random_forest
from cgpfc_cli.relevance.anova import top_by_f


def our_tree(X, y, new):
    return decision_tree(X, y, new, np.random.default_rng(0))[0]


def our_forest(X, y, new):
    return random_forest(X, y, new, np.random.default_rng(0))[0]


def their_tree(X, y, new):
    tree = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2, random_state=0)
    return tree.fit(X, y).predict(new)


def their_forest(X, y, new):
    tried = X.shape[1].bit_length()
    forest = RandomForestClassifier(criterion="entropy", max_features=tried, random_state=0)
    return forest.fit(X, y).predict(new)


def cross_validated(classify, X, y):
    """The mean CPU seconds of a fit and its predictions, and their accuracy, over ten folds."""
    classify(X, y, X)  # loads the kernels
    seconds, right = 0, 0
    for train, test in StratifiedKFold(10, shuffle=True, random_state=0).split(X, y):
        parts = X[train], y[train], X[test]
        start = process_time()
        predicted = classify(*parts)
        seconds += process_time() - start
        right += np.sum(predicted == y[test])
    return seconds / 10, right / len(y)


def rows():
    X, y = samples("colon")
    for work, ours, theirs in (
        ("Tree", our_tree, their_tree),
        ("Forest", our_forest, their_forest),
    ):
        for genes in (X[:, top_by_f(X, y, 20)], X):
            (fast, accuracy), (slow, rival) = (cross_validated(f, genes, y) for f in (ours, theirs))
            detail = f"{fast * 1e3:.2f} against {slow * 1e3:.2f} ms; "
            detail += f"accuracy {accuracy:.0%} against {rival:.0%}"
            yield f"{work}, {genes.shape[1]:,} colon genes", "scikit-learn", slow / fast, 2, detail
