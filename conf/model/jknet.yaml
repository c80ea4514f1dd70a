about: Jumping Knowledge over GCN layers
source: Xu et al. (2018); the grid is GraphSAGE's
learner: neural
network:
  _target_: tenfold.models.jknet.JKNet
  readout: sum # or mean, or max
  jump: concat # or max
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
  network: {_target_: tenfold.models.jknet.NodeJKNet, width: 32, dropout: 0.5}
  lr: 5e-3
  weight_decay: 5e-4
  stop: loss
  max_epochs: 500
  patience: 50
  grid:
    network: {depth: [2, 4], jump: [concat, max]}
