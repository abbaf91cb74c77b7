description: CGPFC beside estimators from gplearn, scikit-learn and XGBoost, on the same folds.
seeds: 6
protocol: {kind: cross-validation, folds: 5}
datasets: [srbct]
methods:
  - name: gplearn
    estimator: gplearn.genetic.SymbolicTransformer
    settings: {population_size: 200, generations: 5, hall_of_fame: 20, n_components: 4}
  - estimator: sklearn.feature_selection.RFE
    settings:
      estimator: {estimator: sklearn.svm.SVC, settings: {kernel: linear}}
      n_features_to_select: 20
      step: 0.2
  - estimator: sklearn.decomposition.PCA
    settings: {n_components: 10}
  - name: XGBoost
    estimator: xgboost.XGBClassifier
    settings: {n_estimators: 20, max_bin: 16}
  - cgpfc
classifiers: [knn, {name: LDA, estimator: sklearn.discriminant_analysis.LinearDiscriminantAnalysis}]
feature_sets: [constructed]
