name: beyond
description: FormulaClassifier and StableSelector beside both papers' methods and
  plain baselines, on the same folds. Of these data sets, only the "design" ones had
  a part in designing the two. prostate6033 has the same patients as prostate, so
  it is not wholly unseen. cgpfc-3 builds three formulas, each with a third of CGPFC's
  population.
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
  suite: design
- name: dlbcl
  source: dlbcl
  suite: design
- name: prostate
  source: prostate
  suite: design
- name: alizadeh
  source: alizadeh
  suite: design
- name: leukemia
  source: leukemia
  suite: unseen
- name: cns
  source: cns
  suite: unseen
- name: ovarian
  source: ovarian
  suite: unseen
- name: yeoh
  source: yeoh
  suite: unseen
- name: colon-holdout
  source: colon
  protocol:
    kind: holdout
  suite: design
- name: srbct
  source: srbct
  protocol:
    kind: holdout
  suite: design
- name: lymphoma
  source: lymphoma
  protocol:
    kind: holdout
  suite: design
- name: lung
  source: lung
  keep_top: 5000
  protocol:
    kind: holdout
  suite: unseen
- name: prostate6033
  source: prostate6033
  protocol:
    kind: holdout
  suite: unseen
- name: leukemia-holdout
  source: leukemia
  protocol:
    kind: holdout
  suite: unseen
- name: colon-standardised
  source: colon
  standardise: true
  protocol:
    kind: holdout
  suite: design
- name: srbct-standardised
  source: srbct
  standardise: true
  protocol:
    kind: holdout
  suite: design
- name: lymphoma-standardised
  source: lymphoma
  standardise: true
  protocol:
    kind: holdout
  suite: design
- name: lung-standardised
  source: lung
  keep_top: 5000
  standardise: true
  protocol:
    kind: holdout
  suite: unseen
- name: prostate6033-standardised
  source: prostate6033
  standardise: true
  protocol:
    kind: holdout
  suite: unseen
- name: leukemia-standardised
  source: leukemia
  standardise: true
  protocol:
    kind: holdout
  suite: unseen
methods:
- name: formula
  method: formula
  settings:
    max_features: null
    max_nodes: 15
    population_size: 300
    generations: 12
    priors: equal
    adapt: false
  datasets:
  - colon
  - dlbcl
  - prostate
  - alizadeh
  - leukemia
  - cns
  - ovarian
  - yeoh
  - colon-holdout
  - srbct
  - lymphoma
  - lung
  - prostate6033
  - leukemia-holdout
- name: formula-2
  method: formula
  settings:
    max_features: 2
    max_nodes: 15
    population_size: 300
    generations: 12
    priors: equal
    adapt: false
  datasets:
  - colon
  - dlbcl
  - prostate
  - alizadeh
  - leukemia
  - cns
  - ovarian
  - yeoh
- name: formula-5
  method: formula
  settings:
    max_features: 5
    max_nodes: 15
    population_size: 300
    generations: 12
    priors: equal
    adapt: false
  datasets:
  - colon
  - dlbcl
  - prostate
  - alizadeh
  - leukemia
  - cns
  - ovarian
  - yeoh
- name: formula-10
  method: formula
  settings:
    max_features: 10
    max_nodes: 15
    population_size: 300
    generations: 12
    priors: equal
    adapt: false
  datasets:
  - colon
  - dlbcl
  - prostate
  - alizadeh
  - leukemia
  - cns
  - ovarian
  - yeoh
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
  datasets:
  - colon
  - dlbcl
  - prostate
  - alizadeh
  - leukemia
  - cns
  - ovarian
  - yeoh
  classifiers:
  - knn
- name: cgpfc-3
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
    population_factor: 7.0
    n_formulas: 3
    output: constructed
  datasets:
  - colon
  - dlbcl
  - prostate
  - alizadeh
  - leukemia
  - cns
  - ovarian
  - yeoh
  classifiers:
  - knn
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
  datasets:
  - colon
  - dlbcl
  - prostate
  - alizadeh
  - leukemia
  - cns
  - ovarian
  - yeoh
  classifiers:
  - knn
- name: l2
  method: l2
  settings:
    C: 1.0
  datasets:
  - colon
  - dlbcl
  - prostate
  - alizadeh
  - leukemia
  - cns
  - ovarian
  - yeoh
  - colon-holdout
  - srbct
  - lymphoma
  - lung
  - prostate6033
  - leukemia-holdout
- name: l1
  method: l1
  settings:
    C: 1.0
  datasets:
  - colon
  - dlbcl
  - prostate
  - alizadeh
  - leukemia
  - cns
  - ovarian
  - yeoh
  - colon-holdout
  - srbct
  - lymphoma
  - lung
  - prostate6033
  - leukemia-holdout
- name: top-f-svm
  method: top-f-svm
  settings:
    k: 50
    C: 1.0
  datasets:
  - colon
  - dlbcl
  - prostate
  - alizadeh
  - leukemia
  - cns
  - ovarian
  - yeoh
  - colon-holdout
  - srbct
  - lymphoma
  - lung
  - prostate6033
  - leukemia-holdout
- name: forest
  method: forest
  settings:
    trees: 500
  datasets:
  - colon
  - dlbcl
  - prostate
  - alizadeh
  - leukemia
  - cns
  - ovarian
  - yeoh
  - colon-holdout
  - srbct
  - lymphoma
  - lung
  - prostate6033
  - leukemia-holdout
- name: best-gene
  method: best-gene
  settings: {}
  datasets:
  - colon
  - dlbcl
  - prostate
  - alizadeh
  - leukemia
  - cns
  - ovarian
  - yeoh
  - colon-holdout
  - srbct
  - lymphoma
  - lung
  - prostate6033
  - leukemia-holdout
- name: stable
  method: stable
  settings:
    k: 50
    fdr: null
    resamples: 0
    stand_in_correlation: 0.7
  datasets:
  - colon-holdout
  - srbct
  - lymphoma
  - lung
  - prostate6033
  - leukemia-holdout
  - colon-standardised
  - srbct-standardised
  - lymphoma-standardised
  - lung-standardised
  - prostate6033-standardised
  - leukemia-standardised
  classifiers:
  - svm
- name: f-filter
  method: f-filter
  settings:
    k: 50
  datasets:
  - colon-holdout
  - srbct
  - lymphoma
  - lung
  - prostate6033
  - leukemia-holdout
  - colon-standardised
  - srbct-standardised
  - lymphoma-standardised
  - lung-standardised
  - prostate6033-standardised
  - leukemia-standardised
  classifiers:
  - svm
- name: lfsairs2
  method: lfsairs2
  settings:
    version: 2
    n_partitions: 1
    search: union
    n_groups: 10
    affinity_threshold_scalar: 0.1
    clonal_rate: 10.0
    hypermutation_rate: 2.0
    mutation_rate: 0.15
    resources: 150.0
    own_class_share: 0.5
    stimulation_threshold: 0.9
    iterations: 50
    n_neighbors: 1
  datasets:
  - colon-holdout
  - srbct
  - lymphoma
  - lung
  - prostate6033
  - leukemia-holdout
  classifiers:
  - svm
- name: lfspairs2
  method: lfspairs2
  settings:
    version: 2
    n_partitions: 2
    search: union
    n_groups: 10
    affinity_threshold_scalar: 0.1
    clonal_rate: 10.0
    hypermutation_rate: 2.0
    mutation_rate: 0.15
    resources: 150.0
    own_class_share: 0.5
    stimulation_threshold: 0.9
    iterations: 50
    n_neighbors: 1
  datasets:
  - colon-holdout
  - srbct
  - lymphoma
  - lung
  - prostate6033
  - leukemia-holdout
  classifiers:
  - svm
- name: lfsairs1
  method: lfsairs1
  settings:
    version: 1
    n_partitions: 1
    search: union
    n_groups: 10
    affinity_threshold_scalar: 0.1
    clonal_rate: 10.0
    hypermutation_rate: 2.0
    mutation_rate: 0.15
    resources: 150.0
    own_class_share: 0.5
    stimulation_threshold: 0.9
    iterations: 50
    n_neighbors: 1
  datasets:
  - colon-holdout
  - srbct
  - lymphoma
  - lung
  - prostate6033
  - leukemia-holdout
  classifiers:
  - svm
- name: lfspairs1
  method: lfspairs1
  settings:
    version: 1
    n_partitions: 2
    search: union
    n_groups: 10
    affinity_threshold_scalar: 0.1
    clonal_rate: 10.0
    hypermutation_rate: 2.0
    mutation_rate: 0.15
    resources: 150.0
    own_class_share: 0.5
    stimulation_threshold: 0.9
    iterations: 50
    n_neighbors: 1
  datasets:
  - colon-holdout
  - srbct
  - lymphoma
  - lung
  - prostate6033
  - leukemia-holdout
  classifiers:
  - svm
- name: sga
  method: sga
  settings:
    population_size: 100
    generations: 50
    tournament_size: 2
    swap_probability: 0.5
    mutation_probability: 0.8
    search: union
    n_groups: 10
    n_neighbors: 1
  datasets:
  - colon-holdout
  - srbct
  - lymphoma
  - lung
  - prostate6033
  - leukemia-holdout
  classifiers:
  - svm
- name: sfs
  method: sfs
  settings:
    max_features: 50
    n_neighbors: 1
  datasets:
  - colon-holdout
  - srbct
  - lymphoma
  - lung
  - prostate6033
  - leukemia-holdout
  classifiers:
  - svm
- name: bes
  method: bes
  settings:
    n_candidates: 100
    iterations: 50
    n_neighbors: 1
  datasets:
  - colon-holdout
  - srbct
  - lymphoma
  - lung
  - prostate6033
  - leukemia-holdout
  classifiers:
  - svm
classifiers:
- name: knn
  classifier: knn
  settings:
    k: 1
- name: svm
  classifier: svm
  settings:
    C: 1.0
feature_sets:
- constructed
report:
  layout: beyond
  reference: formula
  pdf: false
check:
  expected: expected/beyond.csv
  tolerances:
    accuracy: 0.06
    balanced_accuracy: 0.13
    roc_auc: 0.1
    fitness: 0.002
    counts: 5.0
    silhouette: 0.005
    stability: 0.06
