name: tran
description: Tran, Xue and Zhang, "Using Feature Clustering for GP-Based Feature Construction
  on High-Dimensional Data".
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
- name: full
  method: full
  settings:
    values: three-level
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
stability_shuffles: 1
report:
  layout: tran
  reference: cgpfc
  pdf: false
check:
  expected: expected/tran.csv
  tolerances:
    accuracy: 0.03
    balanced_accuracy: 0.06
    roc_auc: 0.06
    fitness: 0.002
    counts: 0.25
    silhouette: 0.005
    stability: 0.005
  published:
    accuracy: 0.08
    mean_accuracy: 0.025
    clusters: 0.1
    silhouette: 0.1
    fewest_seeds: 10.0
