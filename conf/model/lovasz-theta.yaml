about: Lovász θ kernel, by GraKeL
source: Johansson et al. (2014)
learner: svm
kernel:
  _target_: tenfold.models.survey.Survey
  name: lovasz-theta
  subsets_size_range: [2, 8]
exempt:
  renumbering: the sampled subsets depend on how the nodes are numbered
  batch-mates: one stream of samples serves all graphs
grid:
  kernel: {n_samples: [100, 200, 500, 1000]}
  C: [1e-3, 1e-2, 0.1, 1.0, 10.0, 100.0, 1000.0]
budgets:
  quick: {kernel: {n_samples: [50]}, C: [10.0, 1000.0]}
