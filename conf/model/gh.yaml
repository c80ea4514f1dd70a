about: GraphHopper kernel, by GraKeL
source: Feragen et al. (2013)
learner: svm
kernel:
  _target_: tenfold.models.survey.Survey
  name: gh
  kernel_type: linear
grid:
  C: [1e-3, 1e-2, 0.1, 1.0, 10.0, 100.0, 1000.0]
budgets:
  quick: {C: [10.0, 1000.0]}
