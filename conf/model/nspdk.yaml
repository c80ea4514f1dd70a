about: neighbourhood subgraph pairwise distance kernel, by GraKeL
source: Costa and De Grave (2010)
learner: svm
kernel:
  _target_: tenfold.models.survey.Survey
  name: nspdk
exempt:
  renumbering: GraKeL's hash of a neighbourhood depends on the order of its nodes
grid:
  kernel: {r: [1, 2, 3, 4, 5, 6], d: [3, 4, 5, 6, 7]}
  C: [1e-3, 1e-2, 0.1, 1.0, 10.0, 100.0, 1000.0]
budgets:
  quick: {kernel: {r: [2], d: [4]}, C: [10.0, 1000.0]}
