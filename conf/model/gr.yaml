about: graphlet kernel, from 500 sampled subgraphs of 3 to 6 nodes
source: Shervashidze et al. (2009)
learner: svm
kernel:
  _target_: tenfold.models.gr.Graphlets
  size: 6
  samples: 500
  seed: 0
exempt:
  renumbering: the sample depends on how the nodes are numbered
grid:
  C: [1e-3, 1e-2, 0.1, 1.0, 10.0, 100.0, 1000.0]
budgets:
  quick: {C: [10.0, 1000.0]}
