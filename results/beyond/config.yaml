name: beyond
description: FormulaClassifier and StableSelector beside both papers' methods and
  plain baselines, on the same folds. Both were designed on the "design" data sets
  alone, and frozen before the "unseen" ones ran.
seeds: 30
protocol:
  kind: cross-validation
  folds: 10
  test_size: 0.3
  fixed_split: false
datasets:
- name: colon
  source: colon
  panel: design
- name: dlbcl
  source: dlbcl
  panel: design
- name: prostate
  source: prostate
  panel: design
- name: alizadeh
  source: alizadeh
  panel: design
- name: leukemia
  source: leukemia
  panel: unseen
- name: cns
  source: cns
  panel: unseen
- name: ovarian
  source: ovarian
  panel: unseen
- name: yeoh
  source: yeoh
  panel: unseen
- name: colon-holdout
  source: colon
  protocol:
    kind: holdout
  panel: design
- name: srbct
  source: srbct
  protocol:
    kind: holdout
  panel: design
- name: lymphoma
  source: lymphoma
  protocol:
    kind: holdout
  panel: design
- name: lung
  source: lung
  keep_top: 5000
  protocol:
    kind: holdout
  panel: unseen
- name: prostate6033
  source: prostate6033
  protocol:
    kind: holdout
  panel: unseen
- name: leukemia-holdout
  source: leukemia
  protocol:
    kind: holdout
  panel: unseen
- name: colon-standardised
  source: colon
  standardise: true
  protocol:
    kind: holdout
  panel: design
- name: srbct-standardised
  source: srbct
  standardise: true
  protocol:
    kind: holdout
  panel: design
- name: lymphoma-standardised
  source: lymphoma
  standardise: true
  protocol:
    kind: holdout
  panel: design
- name: lung-standardised
  source: lung
  keep_top: 5000
  standardise: true
  protocol:
    kind: holdout
  panel: unseen
- name: prostate6033-standardised
  source: prostate6033
  standardise: true
  protocol:
    kind: holdout
  panel: unseen
- name: leukemia-standardised
  source: leukemia
  standardise: true
  protocol:
    kind: holdout
  panel: unseen
methods:
- name: formula
  method: formula
  settings:
    max_features: null
    max_formulas: 4
    max_nodes: 15
    population_size: 800
    generations: 30
    priors: equal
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
    max_formulas: 4
    max_nodes: 15
    population_size: 800
    generations: 30
    priors: equal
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
    max_formulas: 4
    max_nodes: 15
    population_size: 800
    generations: 30
    priors: equal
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
    max_formulas: 4
    max_nodes: 15
    population_size: 800
    generations: 30
    priors: equal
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
    evidence_kept: 0.45
    resamples: 1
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
