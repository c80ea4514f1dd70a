# 12 candidates: 150 trials per cell.
about: Weisfeiler-Leman hyperbolic network
source: Nikolentzos, Chatzianastasis and Vazirgiannis (2023); the grid is a reconstruction
learner: neural
network:
  _target_: tenfold.models.wlhn.WLHN
  tau: 1.0
  dropout: 0.2
  train_encoder: true
lr: 1e-3
batch_size: 64
stop: loss
max_epochs: 300
grid:
  network:
    width: [32, 64, 128]
    depth: [1, 2, 3, 4]
budgets:
  standard: {network: {width: [32, 64]}}
  quick: {lr: [3e-3], network: {width: [32], depth: [1, 2]}}
cases:
  - when: {features: [atoms]}
    network: {molecular: true}
