description: >-
  FormulaClassifier and StableSelector beside both papers' methods and plain baselines, on the same
  folds. Of these data sets, only the "design" ones had a part in designing the two. prostate6033
  has the same patients as prostate, so it is not wholly unseen. cgpfc-3 builds three formulas,
  each with a third of CGPFC's population.
seeds: 30
protocol: {kind: cross-validation, folds: 10}
datasets:
  # Accuracy: Tran et al.'s eight, under their protocol.
  - {name: colon, suite: design}
  - {name: dlbcl, suite: design}
  - {name: prostate, suite: design}
  - {name: alizadeh, suite: design}
  - {name: leukemia, suite: unseen}
  - {name: cns, suite: unseen}
  - {name: ovarian, suite: unseen}
  - {name: yeoh, suite: unseen}
  # Stability: Batur and Diri's six, under the protocol of `batur`.
  - &colon {name: colon-holdout, source: colon, suite: design, protocol: holdout}
  - &srbct {name: srbct, source: srbct, suite: design, protocol: holdout}
  - &lymphoma {name: lymphoma, source: lymphoma, suite: design, protocol: holdout}
  - &lung {name: lung, source: lung, keep_top: 5000, suite: unseen, protocol: holdout}
  - &prostate {name: prostate6033, source: prostate6033, suite: unseen, protocol: holdout}
  - &leukemia {name: leukemia-holdout, source: leukemia, suite: unseen, protocol: holdout}
  # The same, standardised per gene, so that variance gives no hint.
  - {<<: *colon, name: colon-standardised, standardise: true}
  - {<<: *srbct, name: srbct-standardised, standardise: true}
  - {<<: *lymphoma, name: lymphoma-standardised, standardise: true}
  - {<<: *lung, name: lung-standardised, standardise: true}
  - {<<: *prostate, name: prostate6033-standardised, standardise: true}
  - {<<: *leukemia, name: leukemia-standardised, standardise: true}
methods:
  - name: formula
    datasets: &all
      [colon, dlbcl, prostate, alizadeh, leukemia, cns, ovarian, yeoh,
       colon-holdout, srbct, lymphoma, lung, prostate6033, leukemia-holdout]
  - name: formula-2
    method: formula
    settings: {max_features: 2}
    datasets: &eight [colon, dlbcl, prostate, alizadeh, leukemia, cns, ovarian, yeoh]
  - {name: formula-5, method: formula, settings: {max_features: 5}, datasets: *eight}
  - {name: formula-10, method: formula, settings: {max_features: 10}, datasets: *eight}
  - {name: cgpfc, datasets: *eight, classifiers: [knn]}
  - name: cgpfc-3
    method: cgpfc
    settings: {n_formulas: 3, population_factor: 7}
    datasets: *eight
    classifiers: [knn]
  - {name: gpfc, datasets: *eight, classifiers: [knn]}
  - {name: l2, datasets: *all}
  - {name: l1, datasets: *all}
  - {name: top-f-svm, datasets: *all}
  - {name: forest, datasets: *all}
  - {name: best-gene, datasets: *all}
  - name: stable
    settings: {resamples: 0} # resamples only give selection frequencies, unused here
    classifiers: [svm]
    datasets: &twelve
      [colon-holdout, srbct, lymphoma, lung, prostate6033, leukemia-holdout,
       colon-standardised, srbct-standardised, lymphoma-standardised, lung-standardised,
       prostate6033-standardised, leukemia-standardised]
  - {name: f-filter, classifiers: [svm], datasets: *twelve}
  - name: lfsairs2
    classifiers: [svm]
    datasets: &six [colon-holdout, srbct, lymphoma, lung, prostate6033, leukemia-holdout]
  - {name: lfspairs2, classifiers: [svm], datasets: *six}
  - {name: lfsairs1, classifiers: [svm], datasets: *six}
  - {name: lfspairs1, classifiers: [svm], datasets: *six}
  - {name: sga, classifiers: [svm], datasets: *six}
  - {name: sfs, classifiers: [svm], datasets: *six}
  - {name: bes, classifiers: [svm], datasets: *six}
classifiers: [knn, svm]
feature_sets: [constructed]
report: {layout: beyond, reference: formula}
check:
  expected: expected/beyond.csv # written by --accept
  # The most that a cell may differ, summed over the seeds that ran: room for one changed
  # prediction, and for FormulaClassifier's linear algebra picking another of two close genes.
  tolerances:
    accuracy: 0.06
    balanced_accuracy: 0.13
    roc_auc: 0.1
    fitness: 0.002
    counts: 5 # of features, nodes and clusters
    silhouette: 0.005
    stability: 0.06
