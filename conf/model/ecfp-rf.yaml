about: Morgan counts under a random forest; the baseline to beat on molecules
source: Rogers and Hahn (2010); Breiman (2001)
learner: sklearn
features:
  _target_: tenfold.models.ecfp.MorganCounts
  radius: 2
  size: 2048
estimator:
  _target_: sklearn.ensemble.RandomForestClassifier
  n_estimators: 500
grid:
  estimator: {min_samples_leaf: [3, 1]}
budgets:
  standard: {estimator: {n_estimators: [200]}}
  quick: {estimator: {n_estimators: [50], min_samples_leaf: [1]}}
cases:
  - when: {task: [regression]}
    estimator: {_target_: sklearn.ensemble.RandomForestRegressor, max_features: 0.1}
