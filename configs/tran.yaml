description: >-
  Tran, Xue and Zhang, "Using Feature Clustering for GP-Based Feature Construction on
  High-Dimensional Data".
seeds: 30
protocol: {kind: cross-validation, folds: 10}
datasets: [colon, dlbcl, leukemia, cns, prostate, ovarian, alizadeh, yeoh]
methods: [full, gpfc, cgpfc] # each defaults to the paper's settings
classifiers: [knn, nb, dt]
feature_sets: [constructed, combined]
report: {layout: tran, reference: cgpfc}
