about: multiscale Laplacian kernel, by GraKeL
source: Kondor and Pan (2016)
learner: svm
kernel:
  _target_: tenfold.models.survey.Survey
  name: ml
  gamma: 0.01
  heta: 0.01
  P: 10
exempt:
  renumbering: its basis is a sample of nodes
  batch-mates: its basis is sampled from all graphs
grid:
  kernel: {L: [0, 1, 2, 3, 4, 5], n_samples: [50, 100, 200, 300]}
  C: [1e-3, 1e-2, 0.1, 1.0, 10.0, 100.0, 1000.0]
budgets:
  quick: {kernel: {L: [1], n_samples: [50]}, C: [10.0, 1000.0]}
