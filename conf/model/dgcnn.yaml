# 48 candidates: 510 trials per cell.
about: deep graph convolutional network, with SortPooling
source: Zhang et al. (2018); grid of Errica et al. (2020)
learner: neural
network:
  _target_: tenfold.models.dgcnn.DGCNN
  dense: 128
  dropout: 0.5
  sort_channels: false
batch_size: 50
max_epochs: 1000
patience: 500
grid:
  network.quantile: [0.9, 0.6]
  lr: [1e-4, 1e-5]
  stop: [metric, loss]
  network:
    width: [32, 64]
    depth: [2, 3, 4]
budgets: # the published rates need more epochs than these budgets allow
  standard: {lr: [1e-3, 1e-4], network: {width: [32], depth: [3]}}
  quick: {lr: [3e-3], network: {quantile: [0.9], width: [32], depth: [2]}}
