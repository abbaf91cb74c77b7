description: >-
  Batur and Diri, "Robust Feature Selection and Classification Using Heuristic Algorithms Based on
  Correlation Feature Groups", with selection redone on each split and scored on held-out samples.
seeds: 30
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
