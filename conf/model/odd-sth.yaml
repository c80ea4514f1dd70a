about: ordered decomposition DAG kernel, by GraKeL
source: Da San Martino, Navarin and Sperduti (2012)
learner: svm
kernel:
  _target_: tenfold.models.survey.Survey
  name: odd-sth
exempt:
  batch-mates: GraKeL weighs a subtree by its count in the first graph that has it
  renumbering: GraKeL breaks ties in a DAG by the order of the nodes
grid:
  kernel: {h: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]}
  C: [1e-3, 1e-2, 0.1, 1.0, 10.0, 100.0, 1000.0]
budgets:
  quick: {kernel: {h: [3]}, C: [10.0, 1000.0]}
