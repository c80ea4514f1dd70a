about: subgraph matching kernel, by GraKeL
source: Kriege and Mutzel (2012)
learner: svm
kernel:
  _target_: tenfold.models.survey.Survey
  name: sm
  k: 3
grid:
  C: [1e-3, 1e-2, 0.1, 1.0, 10.0, 100.0, 1000.0]
budgets:
  quick: {C: [10.0, 1000.0]}
