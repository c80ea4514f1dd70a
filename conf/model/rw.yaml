about: random walk kernel, by GraKeL
source: Gärtner, Flach and Wrobel (2003)
learner: svm
kernel:
  _target_: tenfold.models.survey.Survey
  name: rw
exempt:
  batch-mates: its decay follows the largest degree of all graphs
grid:
  kernel: {p: [2, 3, 4, 5, 6, 7, 8, 9, 10, null]}
  C: [1e-3, 0.1, 10.0, 1e3, 1e5, 1e7] # as far as the survey's: under a small decay, all graphs are nearly alike
budgets:
  quick: {kernel: {p: [null]}, C: [10.0, 1000.0]}
