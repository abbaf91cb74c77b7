name: tran-ablation
description: 'By default CGPFC differs from GPFC in three things at once: clustering,
  the fitness and the values. This runs all eight combinations, referees the paper
  under each reading of its text, and sweeps the redundancy threshold.'
seeds: 30
first_seed: 0
protocol:
  kind: cross-validation
  folds: 10
  test_size: 0.3
  fixed_split: false
datasets:
- name: colon
  source: colon
- name: dlbcl
  source: dlbcl
- name: leukemia
  source: leukemia
- name: cns
  source: cns
- name: prostate
  source: prostate
- name: ovarian
  source: ovarian
- name: alizadeh
  source: alizadeh
- name: yeoh
  source: yeoh
methods:
- name: cgpfc
  method: cgpfc
  settings:
    generations: 50
    functions:
    - add
    - sub
    - mul
    - div
    - min
    - max
    - if
    initial_depth: 2
    mutation_depth: 3
    max_depth: 17
    max_nodes: 20000
    tournament_size: 7
    elites: 1
    mutation_rate: 0.2
    mutation_step: 0.02
    mutation_delay: 10
    constant_rate: 0.05
    inner_rate: 0.9
    parsimony: 0.0
    early_stop: true
    values: standardised
    terminals: representatives
    threshold: 0.9
    fitness: logistic
    inner_folds: 3
    ridge: 0.01
    population_size: null
    population_factor: null
    n_formulas: 1
    output: constructed
- name: cgpfc-three-level
  method: cgpfc
  settings:
    generations: 50
    functions:
    - add
    - sub
    - mul
    - div
    - min
    - max
    - if
    initial_depth: 2
    mutation_depth: 3
    max_depth: 17
    max_nodes: 20000
    tournament_size: 7
    elites: 1
    mutation_rate: 0.2
    mutation_step: 0.02
    mutation_delay: 10
    constant_rate: 0.05
    inner_rate: 0.9
    parsimony: 0.0
    early_stop: true
    values: three-level
    terminals: representatives
    threshold: 0.9
    fitness: logistic
    inner_folds: 3
    ridge: 0.01
    population_size: null
    population_factor: null
    n_formulas: 1
    output: constructed
- name: cgpfc-sign
  method: cgpfc
  settings:
    generations: 50
    functions:
    - add
    - sub
    - mul
    - div
    - min
    - max
    - if
    initial_depth: 2
    mutation_depth: 3
    max_depth: 17
    max_nodes: 20000
    tournament_size: 7
    elites: 1
    mutation_rate: 0.2
    mutation_step: 0.02
    mutation_delay: 10
    constant_rate: 0.05
    inner_rate: 0.9
    parsimony: 0.0
    early_stop: true
    values: standardised
    terminals: representatives
    threshold: 0.9
    fitness: sign
    inner_folds: 3
    ridge: 0.01
    population_size: null
    population_factor: null
    n_formulas: 1
    output: constructed
- name: cgpfc-sign-three-level
  method: cgpfc
  settings:
    generations: 50
    functions:
    - add
    - sub
    - mul
    - div
    - min
    - max
    - if
    initial_depth: 2
    mutation_depth: 3
    max_depth: 17
    max_nodes: 20000
    tournament_size: 7
    elites: 1
    mutation_rate: 0.2
    mutation_step: 0.02
    mutation_delay: 10
    constant_rate: 0.05
    inner_rate: 0.9
    parsimony: 0.0
    early_stop: true
    values: three-level
    terminals: representatives
    threshold: 0.9
    fitness: sign
    inner_folds: 3
    ridge: 0.01
    population_size: null
    population_factor: null
    n_formulas: 1
    output: constructed
- name: gpfc
  method: gpfc
  settings:
    generations: 50
    functions:
    - add
    - sub
    - mul
    - div
    - min
    - max
    - if
    initial_depth: 2
    mutation_depth: 3
    max_depth: 17
    max_nodes: 20000
    tournament_size: 7
    elites: 1
    mutation_rate: 0.2
    mutation_step: 0.02
    mutation_delay: 10
    constant_rate: 0.05
    inner_rate: 0.9
    parsimony: 0.0
    early_stop: true
    values: three-level
    terminals: all
    threshold: 0.9
    fitness: sign
    inner_folds: 3
    ridge: 0.01
    population_size: null
    population_factor: null
    n_formulas: 1
    output: constructed
- name: gpfc-standardised
  method: gpfc
  settings:
    generations: 50
    functions:
    - add
    - sub
    - mul
    - div
    - min
    - max
    - if
    initial_depth: 2
    mutation_depth: 3
    max_depth: 17
    max_nodes: 20000
    tournament_size: 7
    elites: 1
    mutation_rate: 0.2
    mutation_step: 0.02
    mutation_delay: 10
    constant_rate: 0.05
    inner_rate: 0.9
    parsimony: 0.0
    early_stop: true
    values: standardised
    terminals: all
    threshold: 0.9
    fitness: sign
    inner_folds: 3
    ridge: 0.01
    population_size: null
    population_factor: null
    n_formulas: 1
    output: constructed
- name: gpfc-logistic
  method: gpfc
  settings:
    generations: 50
    functions:
    - add
    - sub
    - mul
    - div
    - min
    - max
    - if
    initial_depth: 2
    mutation_depth: 3
    max_depth: 17
    max_nodes: 20000
    tournament_size: 7
    elites: 1
    mutation_rate: 0.2
    mutation_step: 0.02
    mutation_delay: 10
    constant_rate: 0.05
    inner_rate: 0.9
    parsimony: 0.0
    early_stop: true
    values: three-level
    terminals: all
    threshold: 0.9
    fitness: logistic
    inner_folds: 3
    ridge: 0.01
    population_size: null
    population_factor: null
    n_formulas: 1
    output: constructed
- name: gpfc-logistic-standardised
  method: gpfc
  settings:
    generations: 50
    functions:
    - add
    - sub
    - mul
    - div
    - min
    - max
    - if
    initial_depth: 2
    mutation_depth: 3
    max_depth: 17
    max_nodes: 20000
    tournament_size: 7
    elites: 1
    mutation_rate: 0.2
    mutation_step: 0.02
    mutation_delay: 10
    constant_rate: 0.05
    inner_rate: 0.9
    parsimony: 0.0
    early_stop: true
    values: standardised
    terminals: all
    threshold: 0.9
    fitness: logistic
    inner_folds: 3
    ridge: 0.01
    population_size: null
    population_factor: null
    n_formulas: 1
    output: constructed
- name: full
  method: full
  settings:
    values: three-level
- name: rfc-three-level
  method: rfc
  settings:
    threshold: 0.9
    min_relevance: 0.0
    n_fallback: 10
    values: three-level
  classifiers:
  - knn
- name: sweep threshold=0.5
  method: cgpfc
  settings:
    generations: 50
    functions:
    - add
    - sub
    - mul
    - div
    - min
    - max
    - if
    initial_depth: 2
    mutation_depth: 3
    max_depth: 17
    max_nodes: 20000
    tournament_size: 7
    elites: 1
    mutation_rate: 0.2
    mutation_step: 0.02
    mutation_delay: 10
    constant_rate: 0.05
    inner_rate: 0.9
    parsimony: 0.0
    early_stop: true
    values: standardised
    terminals: representatives
    threshold: 0.5
    fitness: logistic
    inner_folds: 3
    ridge: 0.01
    population_size: null
    population_factor: null
    n_formulas: 1
    output: constructed
  grid:
    threshold:
    - 0.5
  grid_of: sweep
  datasets:
  - colon
  - dlbcl
  - leukemia
  - cns
  - alizadeh
  - yeoh
- name: sweep threshold=0.7
  method: cgpfc
  settings:
    generations: 50
    functions:
    - add
    - sub
    - mul
    - div
    - min
    - max
    - if
    initial_depth: 2
    mutation_depth: 3
    max_depth: 17
    max_nodes: 20000
    tournament_size: 7
    elites: 1
    mutation_rate: 0.2
    mutation_step: 0.02
    mutation_delay: 10
    constant_rate: 0.05
    inner_rate: 0.9
    parsimony: 0.0
    early_stop: true
    values: standardised
    terminals: representatives
    threshold: 0.7
    fitness: logistic
    inner_folds: 3
    ridge: 0.01
    population_size: null
    population_factor: null
    n_formulas: 1
    output: constructed
  grid:
    threshold:
    - 0.7
  grid_of: sweep
  datasets:
  - colon
  - dlbcl
  - leukemia
  - cns
  - alizadeh
  - yeoh
- name: sweep threshold=0.8
  method: cgpfc
  settings:
    generations: 50
    functions:
    - add
    - sub
    - mul
    - div
    - min
    - max
    - if
    initial_depth: 2
    mutation_depth: 3
    max_depth: 17
    max_nodes: 20000
    tournament_size: 7
    elites: 1
    mutation_rate: 0.2
    mutation_step: 0.02
    mutation_delay: 10
    constant_rate: 0.05
    inner_rate: 0.9
    parsimony: 0.0
    early_stop: true
    values: standardised
    terminals: representatives
    threshold: 0.8
    fitness: logistic
    inner_folds: 3
    ridge: 0.01
    population_size: null
    population_factor: null
    n_formulas: 1
    output: constructed
  grid:
    threshold:
    - 0.8
  grid_of: sweep
  datasets:
  - colon
  - dlbcl
  - leukemia
  - cns
  - alizadeh
  - yeoh
- name: sweep threshold=0.9
  method: cgpfc
  settings:
    generations: 50
    functions:
    - add
    - sub
    - mul
    - div
    - min
    - max
    - if
    initial_depth: 2
    mutation_depth: 3
    max_depth: 17
    max_nodes: 20000
    tournament_size: 7
    elites: 1
    mutation_rate: 0.2
    mutation_step: 0.02
    mutation_delay: 10
    constant_rate: 0.05
    inner_rate: 0.9
    parsimony: 0.0
    early_stop: true
    values: standardised
    terminals: representatives
    threshold: 0.9
    fitness: logistic
    inner_folds: 3
    ridge: 0.01
    population_size: null
    population_factor: null
    n_formulas: 1
    output: constructed
  grid:
    threshold:
    - 0.9
  grid_of: sweep
  datasets:
  - colon
  - dlbcl
  - leukemia
  - cns
  - alizadeh
  - yeoh
- name: sweep threshold=0.95
  method: cgpfc
  settings:
    generations: 50
    functions:
    - add
    - sub
    - mul
    - div
    - min
    - max
    - if
    initial_depth: 2
    mutation_depth: 3
    max_depth: 17
    max_nodes: 20000
    tournament_size: 7
    elites: 1
    mutation_rate: 0.2
    mutation_step: 0.02
    mutation_delay: 10
    constant_rate: 0.05
    inner_rate: 0.9
    parsimony: 0.0
    early_stop: true
    values: standardised
    terminals: representatives
    threshold: 0.95
    fitness: logistic
    inner_folds: 3
    ridge: 0.01
    population_size: null
    population_factor: null
    n_formulas: 1
    output: constructed
  grid:
    threshold:
    - 0.95
  grid_of: sweep
  datasets:
  - colon
  - dlbcl
  - leukemia
  - cns
  - alizadeh
  - yeoh
- name: sweep threshold=0.99
  method: cgpfc
  settings:
    generations: 50
    functions:
    - add
    - sub
    - mul
    - div
    - min
    - max
    - if
    initial_depth: 2
    mutation_depth: 3
    max_depth: 17
    max_nodes: 20000
    tournament_size: 7
    elites: 1
    mutation_rate: 0.2
    mutation_step: 0.02
    mutation_delay: 10
    constant_rate: 0.05
    inner_rate: 0.9
    parsimony: 0.0
    early_stop: true
    values: standardised
    terminals: representatives
    threshold: 0.99
    fitness: logistic
    inner_folds: 3
    ridge: 0.01
    population_size: null
    population_factor: null
    n_formulas: 1
    output: constructed
  grid:
    threshold:
    - 0.99
  grid_of: sweep
  datasets:
  - colon
  - dlbcl
  - leukemia
  - cns
  - alizadeh
  - yeoh
classifiers:
- name: knn
  classifier: knn
  settings:
    k: 1
- name: nb
  classifier: nb
  settings: {}
- name: dt
  classifier: dt
  settings:
    leaf_size: 2
feature_sets:
- constructed
- combined
stability_shuffles: 0
report:
  layout: tran-ablation
  reference: cgpfc
  pdf: false
check:
  expected: expected/tran-ablation.csv
  tolerances:
    accuracy: 0.03
    balanced_accuracy: 0.06
    roc_auc: 0.06
    fitness: 0.002
    counts: 0.25
    silhouette: 0.005
    stability: 0.005
