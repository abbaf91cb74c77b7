"""Other tools' GP loops. Each returns how many individuals, and nodes, it evaluated."""

import operator
import random
import warnings
from functools import partial

import numpy as np
from deap import algorithms, base, creator, gp, tools
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_score

from cgpfc_cli.formula.operators import OPERATORS

TOURNAMENT = 7


def operon(X, y, population, generations, seed):
    """R² with no inner folds, trees of up to 50 nodes, no local search."""
    from pyoperon.sklearn import SymbolicRegressor

    model = SymbolicRegressor(
        allowed_symbols="add,sub,mul,div,fmin,fmax,constant,variable",
        population_size=population,
        pool_size=population,
        generations=generations,
        max_evaluations=10**9,
        tournament_size=TOURNAMENT,
        max_length=50,
        objectives=["r2"],
        optimizer_iterations=0,
        local_search_probability=0,
        n_threads=1,
        random_state=seed,
    ).fit(np.array(X, order="F"), y.astype(float))
    # It counts no nodes. Its trees grow, so the last generation's mean size errs in its favour.
    mean_size = np.mean([individual.Genotype.Length for individual in model.individuals_])
    return model.stats_["evaluation_count"], model.stats_["evaluation_count"] * mean_size


def gplearn(X, y, population, generations, seed):
    """Correlation as the fitness."""
    from gplearn.genetic import SymbolicRegressor

    model = SymbolicRegressor(
        population_size=population,
        generations=generations + 1,
        tournament_size=TOURNAMENT,
        function_set=("add", "sub", "mul", "div", "min", "max"),
        init_depth=(1, 2),
        metric="pearson",
        stopping_criteria=2,
        random_state=seed,
    ).fit(X, y)
    sizes = model.run_details_["average_length"]
    return population * len(sizes), population * sum(sizes)


def deap_with_scikit_learn(X, y, population, generations, seed):
    """The paper's fitness, written the obvious way."""
    primitives = gp.PrimitiveSet("main", X.shape[1])
    for name, definition in OPERATORS.items():
        primitives.addPrimitive(definition.function, definition.arity, name=f"op_{name}")
    creator.create("Fitness", base.Fitness, weights=(1,))
    creator.create("Individual", gp.PrimitiveTree, fitness=creator.Fitness)
    folds, sizes = list(StratifiedKFold(3, shuffle=True, random_state=seed).split(X, y)), []

    def fitness(tree):
        sizes.append(len(tree))
        output = gp.compile(tree, primitives)(*X.T)
        if not np.isfinite(output).all() or output.std() == 0:
            return (0.5 * np.isfinite(output).all(),)
        z = ((output - output.mean()) / output.std())[:, None]
        model = LogisticRegression(C=100)
        return (cross_val_score(model, z, y, cv=folds, scoring="balanced_accuracy").mean(),)

    toolbox, limited = base.Toolbox(), gp.staticLimit(operator.attrgetter("height"), 17)
    grow = partial(gp.genGrow, min_=1, max_=3)
    toolbox.register("evaluate", fitness)
    toolbox.register("select", tools.selTournament, tournsize=TOURNAMENT)
    toolbox.register("mate", limited(gp.cxOnePoint))
    toolbox.register("mutate", limited(gp.mutUniform), expr=grow, pset=primitives)
    random.seed(seed)
    trees = [creator.Individual(gp.genHalfAndHalf(primitives, 1, 2)) for _ in range(population)]
    with warnings.catch_warnings(action="ignore"):
        algorithms.eaSimple(trees, toolbox, 0.8, 0.2, generations, verbose=False)
    return len(sizes), sum(sizes)
