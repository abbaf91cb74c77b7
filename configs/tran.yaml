description: >-
  Tran, Xue and Zhang, "Using Feature Clustering for GP-Based Feature Construction on
  High-Dimensional Data".
seeds: 30
stability_shuffles: 1
protocol: {kind: cross-validation, folds: 10}
datasets: [colon, dlbcl, leukemia, cns, prostate, ovarian, alizadeh, yeoh]
methods: # the other settings default to the paper's
  - full
  - gpfc
  - {name: cgpfc, settings: {values: three-level}} # clustering still sees continuous values
classifiers: [knn, nb, dt]
feature_sets: [constructed, combined]
report: {layout: tran, reference: cgpfc}
check:
  expected: expected/tran.csv # written by --accept
  # The most that a cell may differ, summed over the seeds that ran: room for one changed
  # prediction, and none for another search.
  tolerances:
    accuracy: 0.03
    balanced_accuracy: 0.06
    roc_auc: 0.06
    fitness: 0.002
    counts: 0.25 # of features, nodes and clusters
    silhouette: 0.005
    stability: 0.005
  # How far our means may be from the paper's Tables 3 and 4.
  published:
    accuracy: 0.08
    mean_accuracy: 0.025 # on average over Table 3
    clusters: 0.1 # as a share of the published count
    silhouette: 0.1
    fewest_seeds: 10 # fewer are too noisy to compare
