about: Weisfeiler-Leman shortest-path kernel
source: Shervashidze et al. (2011)
learner: svm
kernel:
  _target_: tenfold.models.wl_sp.RefinedShortestPath
grid:
  kernel: {iterations: [4, 5, 6, 7, 8]}
  C: [1e-3, 1e-2, 0.1, 1.0, 10.0, 100.0, 1000.0]
budgets:
  quick: {kernel: {iterations: [4]}, C: [10.0, 1000.0]}
