about: Chebyshev spectral convolutions
source: Defferrard, Bresson and Vandergheynst (2016); the grid is GraphSAGE's
learner: neural
network:
  _target_: tenfold.models.chebnet.ChebNet
  readout: sum # or mean, or max
  order: 3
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
on_nodes:
  network: {_target_: tenfold.models.chebnet.NodeChebNet, width: 16, depth: 2, dropout: 0.5, penalty: 5e-4}
  lr: 1e-2
  stop: loss
  max_epochs: 200
  patience: 10
  grid:
    network: {order: [2, 3]}
