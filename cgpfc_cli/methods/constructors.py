"""Tran, Xue and Zhang's feature constructors, and their baseline of all features."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field
from sklearn.base import OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from cgpfc_cli.folds import class_sizes, stratified_folds
from cgpfc_cli.formula.export import python_source
from cgpfc_cli.formula.simplify import simplify
from cgpfc_cli.formula.tree import Feature, Formula, features_of
from cgpfc_cli.gp import criteria
from cgpfc_cli.gp import fitness as objectives
from cgpfc_cli.gp.engine import Evolved, Search, SearchSettings, evolve
from cgpfc_cli.matrices import varying
from cgpfc_cli.methods.base import Supervised
from cgpfc_cli.methods.clustering import RedundancyClustering
from cgpfc_cli.parameters import Count, Positive, Seed, Share
from cgpfc_cli.preprocessing.scaling import Scaling, self_scaled

Values = Literal["standardised", "three-level"]
Fitness = Literal["logistic", "sign", "auc", "fisher", "information-gain"] | criteria.OwnFitness


class _Transformer(TransformerMixin, Supervised):
    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags


class AllFeatures(OneToOneFeatureMixin, _Transformer):
    """The paper's "Full": every feature, scaled as `values` says."""

    def __init__(self, values: Values = "three-level") -> None:
        self.values = values

    def fit(self, X: Any, y: Any) -> Self:
        self.scaling_ = Scaling.fit(self._training_set(X, y).X, self.values)
        return self

    def transform(self, X: Any) -> np.ndarray:
        X = self._new_samples(X)
        return self.scaling_.transform(X)


@dataclass(kw_only=True, eq=False, repr=False)
class CGPFC(_Transformer, SearchSettings):
    """Construct a feature by genetic programming over the best feature of each cluster.

    More than two classes get one formula each, against the rest.

    Parameters
    ----------
    values : {"standardised", "three-level"}
        What formulas see. Three-level is -1, 0 or 1, cut half a deviation from the mean.
    terminals : {"representatives", "all"}
        The features that formulas may use.
    threshold : float
        The correlation above which `RedundancyClustering` puts two features together.
    fitness : {"logistic", "sign", "auc", "fisher", "information-gain"} or function
        The first two are the balanced accuracy of a cross-validated logistic regression, and of
        `output > 0`. A function `f(output, positive)` gets a formula's value and a boolean for
        each training sample, and returns a number that is higher for a better formula.
    inner_folds, ridge : int, float
        The logistic fitness's folds, and its penalty on the slope.
    population_size, population_factor : int or None, float or None
        The population, or else its size per terminal. With neither: 20 per representative,
        or 3 per feature (2 from 5,000 features up).
    generations, early_stop : int, bool
        Generations after the first, and whether a named fitness of 1 ends the search.
    functions : tuple of str or function
        From "add", "sub", "mul", "div", "min", "max", "if", "log", "sqrt", "abs" and "tanh", and
        your own functions of one to three arrays, which must work element by element.
    initial_depth, mutation_depth : int
        The deepest tree that ramped half-and-half, and mutation, make. A root has depth 0.
    max_depth, max_nodes : int
        A child beyond either is replaced by its parent.
    tournament_size, elites : int
    mutation_rate, mutation_step, mutation_delay : float, float, int
        The share of children made by mutation rises by the step in each generation after the
        delay. Crossover makes the rest.
    constant_rate, inner_rate : float
        The share of new leaves that are constants, and of cuts that are at inner nodes.
    parsimony : float
        Fitness that each node costs.
    n_formulas : int
        Formulas for each class, or in all for two classes. The paper builds one. Each further one
        must find its evidence in other features than those before it.
    output : {"constructed", "combined"}
        Whether `transform` adds the features in the formulas to the constructed ones.
    random_state : int, Generator or None

    Attributes
    ----------
    formula_ : str
        One simplified formula a line, over scaled features.
    formulas_ : list of Formula
        As evolved.
    features_used_ : list of str
        The features in `formulas_`.
    scaling_ : Scaling
        Of `features_used_`.
    fitness_ : float
        The mean over the formulas.
    history_ : list of (float, float)
        After each generation, the fitness and size of the best formula yet. With several formulas
        these are means, in which a search that has stopped keeps its last values.
    n_evaluations_, n_nodes_evaluated_ : int
        Individuals scored and their total size, whether computed or found in a cache.
    """

    values: Values = "standardised"
    terminals: Literal["representatives", "all"] = "representatives"
    threshold: Share = 0.9
    fitness: Fitness = "logistic"
    inner_folds: Annotated[int, Field(ge=2)] = 3
    ridge: Positive = 0.01
    population_size: Annotated[Count, Field(le=5_000_000)] | None = None
    population_factor: Positive | None = None
    n_formulas: Annotated[Count, Field(le=1000)] = 1
    output: Literal["constructed", "combined"] = "constructed"
    random_state: Seed = None

    def fit(self, X: Any, y: Any, groups: Any = None, representatives: Any = None) -> Self:
        """Evolve the formulas.

        Samples with the same value in `groups` share an inner fold. `representatives` saves
        clustering again: the `representatives_` of a `RedundancyClustering` of the same samples.
        """
        X, y, self.classes_ = self._training_set(X, y)
        if self.terminals == "all":
            columns = np.flatnonzero(varying(X))
            columns = columns if len(columns) else np.arange(1)
        elif representatives is None:
            columns = RedundancyClustering(self.threshold).fit(X, y).representatives_
        else:
            columns = np.asarray(representatives)
        takes_all = self.terminals == "all" and len(columns) == X.shape[1]
        terminals = self_scaled(X if takes_all else X.take(columns, axis=1), self.values).T
        all_names = self._feature_names()
        names = all_names if takes_all else [all_names[column] for column in columns.tolist()]

        results = list(self._evolve(terminals, names, y, groups))
        self.formulas_ = [result.formula for result in results]
        self.formula_ = "\n".join(str(simplify(formula)) for formula in self.formulas_)
        self.fitness_ = float(np.mean([result.fitness for result in results]))
        self.history_ = _mean_history(results)
        self.n_evaluations_ = sum(result.n_evaluations for result in results)
        self.n_nodes_evaluated_ = sum(result.n_nodes_evaluated for result in results)
        self.features_used_ = features_of(self.formulas_)
        used = set(self.features_used_)
        position = {name: at for at, name in enumerate(names) if name in used}
        self.columns_ = columns[[position[name] for name in self.features_used_]]
        self.scaling_ = Scaling.fit(X[:, self.columns_], self.values)
        return self

    def transform(self, X: Any) -> np.ndarray:
        """Each formula's value for each sample, always finite."""
        X = self._new_samples(X)
        features = combined_features(self.formulas_, self.scaling_.transform(X[:, self.columns_]))
        return features if self.output == "combined" else features[:, : len(self.formulas_)]

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        names_in = OneToOneFeatureMixin.get_feature_names_out(self, input_features)
        names = [f"{type(self).__name__.lower()}{i}" for i in range(len(self.formulas_))]
        kept = names_in[self.columns_] if self.output == "combined" else []
        return np.array([*names, *kept], dtype=object)

    def to_python(self) -> str:
        """A module that needs only NumPy, whose `construct(samples)` gives the formulas' values."""
        check_is_fitted(self)
        return python_source(
            list(map(simplify, self.formulas_)), self.features_used_, self.scaling_
        )

    def _evolve(
        self, terminals: np.ndarray, names: list[str], y: np.ndarray, groups: Any
    ) -> Iterator[Evolved]:
        """Each class's first formula, then each one's second, and so on."""
        rng, search = np.random.default_rng(self.random_state), self._search(len(names))
        groups = None if groups is None else np.asarray(groups)
        codes = [1] if len(self.classes_) == 2 else range(len(self.classes_))
        earlier: dict[int, list[Formula]] = {code: [] for code in codes}
        for code in [*codes] * self.n_formulas:
            objective = self._objective(y == code, groups, rng)
            result = evolve(*_fresh(terminals, names, earlier[code]), objective, search, rng)
            earlier[code].append(result.formula)
            yield result

    def _search(self, n_terminals: int) -> Search:
        papers_factor = (
            20 if self.terminals == "representatives" else 3 if n_terminals < 5000 else 2
        )
        by_factor = max(round((self.population_factor or papers_factor) * n_terminals), 1)
        settings = {field.name: getattr(self, field.name) for field in fields(SearchSettings)}
        return Search(int(self.population_size or by_factor), **settings)

    def _objective(
        self, positive: np.ndarray, groups: np.ndarray | None, rng: np.random.Generator
    ) -> objectives.Objective | criteria.Criterion:
        if callable(self.fitness):
            return criteria.own(self.fitness, positive)
        if self.fitness in criteria.CRITERIA:
            return criteria.CRITERIA[self.fitness](positive)
        if self.fitness == "sign":
            return objectives.sign(positive)
        y, seed = positive.astype(np.int64), int(rng.integers(2**32))
        n_folds = min(self.inner_folds, class_sizes(y, groups).min())
        folds = stratified_folds(y, n_folds, groups, seed) if n_folds > 1 else []
        usable = [test for test in folds if np.ptp(y[test]) and np.any(y[~test] != y[~test][:1])]
        # A class of one sample or one group cannot be cross-validated.
        return objectives.logistic(positive, usable or [np.ones(len(y), dtype=bool)], self.ridge)


@dataclass(kw_only=True, eq=False, repr=False)
class GPFC(CGPFC):
    """The paper's rival: `CGPFC` with three-level values, all features and the sign fitness."""

    values: Values = "three-level"
    terminals: Literal["representatives", "all"] = "all"
    fitness: Fitness = "sign"


def _fresh(
    terminals: np.ndarray, names: list[str], earlier: Sequence[Formula]
) -> tuple[np.ndarray, list[str]]:
    """The terminals but those of the `earlier` formulas. At most half go, the most used first.

    Training errors could not guide a later formula: on few samples, the first often leaves none.
    """
    if not earlier:
        return terminals, names
    nodes = (node for formula in earlier for node in simplify(formula).nodes())
    uses = Counter(node.name for node in nodes if isinstance(node, Feature))
    spent = dict(uses.most_common(len(names) // 2))
    kept = [at for at, name in enumerate(names) if name not in spent]
    return terminals[kept], [names[at] for at in kept]


def _mean_history(results: Sequence[Evolved]) -> list[tuple[float, float]]:
    longest = max(len(result.history) for result in results)
    carried = [r.history + r.history[-1:] * (longest - len(r.history)) for r in results]
    return [(fitness, size) for fitness, size in np.mean(carried, axis=0).tolist()]


def combined_features(formulas: Sequence[Formula], scaled: np.ndarray) -> np.ndarray:
    """The formulas' outputs, then `scaled`, whose columns are `features_of(formulas)`."""
    names = features_of(formulas)
    return np.column_stack([*(f.evaluate_table(scaled, names) for f in formulas), scaled])
