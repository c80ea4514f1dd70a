about: the plain message-passing network, with separate self and neighbour weights
source: after Scarselli et al. (2009); the grid is GraphSAGE's
learner: neural
network:
  _target_: tenfold.models.sum_gnn.SumGNN
  readout: sum # or mean, or max
batch_size: 32
max_epochs: 1000
patience: 500
grid:
  lr: [1e-4, 1e-2, 1e-3]
  stop: [metric, loss]
  network:
    width: [32, 64]
    depth: [3, 5]
budgets:
  standard: {lr: [1e-2, 1e-3], network: {depth: [3]}}
  quick: {lr: [1e-2], network: {width: [32], depth: [3]}}
