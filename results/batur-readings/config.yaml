name: batur-readings
description: Batur and Diri's search under two readings of their text, each under
  the protocol of batur and under the unsound one of batur-as-published.
seeds: 30
first_seed: 0
protocol:
  kind: holdout
  folds: 10
  test_size: 0.3
  fixed_split: false
datasets:
- name: colon
  source: colon
- name: lung
  source: lung
  keep_top: 5000
- name: prostate6033
  source: prostate6033
- name: srbct
  source: srbct
- name: lymphoma
  source: lymphoma
- name: leukemia
  source: leukemia
- name: colon-one-split
  source: colon
  protocol:
    kind: holdout
    fixed_split: true
    folds_within_test: 10
- name: lung-one-split
  source: lung
  keep_top: 5000
  protocol:
    kind: holdout
    fixed_split: true
    folds_within_test: 10
- name: prostate6033-one-split
  source: prostate6033
  protocol:
    kind: holdout
    fixed_split: true
    folds_within_test: 10
- name: srbct-one-split
  source: srbct
  protocol:
    kind: holdout
    fixed_split: true
    folds_within_test: 10
- name: lymphoma-one-split
  source: lymphoma
  protocol:
    kind: holdout
    fixed_split: true
    folds_within_test: 10
- name: leukemia-one-split
  source: leukemia
  protocol:
    kind: holdout
    fixed_split: true
    folds_within_test: 10
methods:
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
- name: sfs
  method: sfs
  settings:
    max_features: 50
    n_neighbors: 1
- name: bes
  method: bes
  settings:
    n_candidates: 100
    iterations: 50
    n_neighbors: 1
- name: lfsairs2-local
  method: lfsairs2
  settings:
    version: 2
    n_partitions: 1
    search: local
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
- name: lfspairs2-local
  method: lfspairs2
  settings:
    version: 2
    n_partitions: 2
    search: local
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
- name: lfsairs1-local
  method: lfsairs1
  settings:
    version: 1
    n_partitions: 1
    search: local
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
- name: lfspairs1-local
  method: lfspairs1
  settings:
    version: 1
    n_partitions: 2
    search: local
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
- name: sga-local
  method: sga
  settings:
    population_size: 100
    generations: 50
    tournament_size: 2
    swap_probability: 0.5
    mutation_probability: 0.8
    search: local
    n_groups: 10
    n_neighbors: 1
classifiers:
- name: knn
  classifier: knn
  settings:
    k: 1
- name: svm
  classifier: svm
  settings:
    C: 1.0
- name: nb
  classifier: nb
  settings: {}
- name: rf
  classifier: rf
  settings:
    trees: 100
feature_sets:
- constructed
- combined
stability_shuffles: 1
report:
  layout: batur-readings
  reference: lfsairs2
  pdf: false
check:
  expected: expected/batur-readings.csv
  tolerances:
    accuracy: 0.06
    balanced_accuracy: 0.13
    roc_auc: 0.1
    fitness: 0.002
    counts: 0.25
    silhouette: 0.005
    stability: 0.005
