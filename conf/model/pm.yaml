about: pyramid match kernel, by GraKeL
source: Nikolentzos, Meladianos and Vazirgiannis (2017)
learner: svm
kernel:
  _target_: tenfold.models.survey.Survey
  name: pm
exempt:
  renumbering: eigenvectors of equal eigenvalues depend on the order of the nodes
grid:
  kernel: {L: [2, 4, 6], d: [4, 6, 8, 10]}
  C: [1e-3, 1e-2, 0.1, 1.0, 10.0, 100.0, 1000.0]
budgets:
  quick: {kernel: {L: [4], d: [6]}, C: [10.0, 1000.0]}
