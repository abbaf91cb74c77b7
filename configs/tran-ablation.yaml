description: >-
  By default CGPFC differs from GPFC in three things at once: clustering, the fitness and the
  values. This runs all eight combinations, referees the paper under each reading of its text,
  and sweeps the redundancy threshold.
seeds: 30
stability_shuffles: 0 # its report gives no stability
protocol: {kind: cross-validation, folds: 10}
datasets: [colon, dlbcl, leukemia, cns, prostate, ovarian, alizadeh, yeoh]
methods:
  - cgpfc
  - {name: cgpfc-three-level, method: cgpfc, settings: {values: three-level}}
  - {name: cgpfc-sign, method: cgpfc, settings: {fitness: sign}}
  - {name: cgpfc-sign-three-level, method: cgpfc, settings: {fitness: sign, values: three-level}}
  - gpfc
  - {name: gpfc-standardised, method: gpfc, settings: {values: standardised}}
  - {name: gpfc-logistic, method: gpfc, settings: {fitness: logistic}}
  - name: gpfc-logistic-standardised
    method: gpfc
    settings: {fitness: logistic, values: standardised}
  - full
  - {name: rfc-three-level, method: rfc, settings: {values: three-level}, classifiers: [knn]}
  - name: sweep
    method: cgpfc
    grid: {threshold: [0.5, 0.7, 0.8, 0.9, 0.95, 0.99]}
    datasets: [colon, dlbcl, leukemia, cns, alizadeh, yeoh] # the cheaper ones
classifiers: [knn, nb, dt]
feature_sets: [constructed, combined]
report: {layout: tran-ablation, reference: cgpfc}
check:
  expected: expected/tran-ablation.csv # written by --accept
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
