description: >-
  Batur and Diri, "Robust Feature Selection and Classification Using Heuristic Algorithms Based on
  Correlation Feature Groups", with selection redone on each split and scored on held-out samples.
seeds: 30
stability_shuffles: 1
protocol: {kind: holdout, test_size: 0.3}
datasets:
  - colon
  - {name: lung, keep_top: 5000} # the paper uses 5,000 of its genes, and does not say which
  - prostate6033
  - srbct
  - lymphoma
  - leukemia
methods: [lfsairs2, lfspairs2, lfsairs1, lfspairs1, sga, sfs, bes]
classifiers: [knn, svm, nb, rf]
report: {layout: batur, reference: lfsairs2}
check:
  expected: expected/batur.csv # written by --accept
  # The most that a cell may differ, summed over the seeds that ran: room for one changed
  # prediction, and none for another search.
  tolerances:
    accuracy: 0.06
    balanced_accuracy: 0.13
    roc_auc: 0.1
    fitness: 0.002
    counts: 0.25 # of features, nodes and clusters
    silhouette: 0.005
    stability: 0.005
