about: shortest-path kernel, summed over the k-cores
source: Nikolentzos, Meladianos, Limnios and Vazirgiannis (2018)
learner: svm
kernel:
  _target_: tenfold.models.core_framework.OverCores
  base: {_target_: tenfold.models.sp.ShortestPath}
grid:
  C: [1e-3, 1e-2, 0.1, 1.0, 10.0, 100.0, 1000.0]
budgets:
  quick: {C: [10.0, 1000.0]}
