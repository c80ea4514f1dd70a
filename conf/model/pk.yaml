about: propagation kernel, by GraKeL
source: Neumann et al. (2016)
learner: svm
kernel:
  _target_: tenfold.models.survey.Survey
  name: pk
  w: 1e-5
exempt:
  batch-mates: its random bins are drawn for the labels of all graphs
grid:
  kernel: {t_max: [1, 2, 3, 4, 5, 6]}
  C: [1e-3, 1e-2, 0.1, 1.0, 10.0, 100.0, 1000.0]
budgets:
  quick: {kernel: {t_max: [3]}, C: [10.0, 1000.0]}
