description: >-
  Batur and Diri's search under two readings of their text, each under the protocol of batur and
  under the unsound one of batur-as-published.
seeds: 30
stability_shuffles: 1
protocol: {kind: holdout, test_size: 0.3}
datasets:
  - colon
  - {name: lung, keep_top: 5000}
  - prostate6033
  - srbct
  - lymphoma
  - leukemia
  - name: colon-one-split
    source: colon
    protocol: &literal {kind: holdout, test_size: 0.3, fixed_split: true, folds_within_test: 10}
  - {name: lung-one-split, source: lung, keep_top: 5000, protocol: *literal}
  - {name: prostate6033-one-split, source: prostate6033, protocol: *literal}
  - {name: srbct-one-split, source: srbct, protocol: *literal}
  - {name: lymphoma-one-split, source: lymphoma, protocol: *literal}
  - {name: leukemia-one-split, source: leukemia, protocol: *literal}
methods:
  - lfsairs2
  - lfspairs2
  - lfsairs1
  - lfspairs1
  - sga
  - sfs
  - bes
  - {name: lfsairs2-local, method: lfsairs2, settings: {search: local}}
  - {name: lfspairs2-local, method: lfspairs2, settings: {search: local}}
  - {name: lfsairs1-local, method: lfsairs1, settings: {search: local}}
  - {name: lfspairs1-local, method: lfspairs1, settings: {search: local}}
  - {name: sga-local, method: sga, settings: {search: local}}
classifiers: [knn, svm, nb, rf]
report: {layout: batur-readings, reference: lfsairs2}
check:
  expected: expected/batur-readings.csv # written by --accept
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
