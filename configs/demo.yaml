description: Both papers' methods and ours on the bundled SRBCT data, in about a minute.
seeds: 6
protocol: {kind: cross-validation, folds: 5}
datasets: [srbct]
methods: [full, gpfc, cgpfc, lfsairs2, sga, sfs, bes, stable, l1, formula]
classifiers: [knn, nb, svm]
feature_sets: [constructed]
report: {reference: formula}
check:
  expected: expected/demo.csv
  tolerances: {counts: 5, stability: 0.06} # FormulaClassifier's genes vary a little by processor
