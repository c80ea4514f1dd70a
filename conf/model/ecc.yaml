# 32 candidates: 350 trials per cell.
about: edge-conditioned convolution over a pyramid of coarser graphs
source: Simonovsky and Komodakis (2017); grid of Errica et al. (2020)
learner: neural
network:
  _target_: tenfold.models.ecc.ECC
  head_dropout: 0.1
pre_transform:
  _target_: tenfold.models.kron.Pyramid
  levels: 2
optimizer: {_target_: torch.optim.SGD}
scheduler: {_target_: torch.optim.lr_scheduler.MultiStepLR, milestones: [25, 35, 45], gamma: 0.1}
batch_size: 32
max_epochs: 1000
patience: 500
exempt:
  renumbering: which nodes a coarser graph keeps depends on how they are numbered
grid:
  lr: [0.1, 0.01]
  stop: [metric, loss]
  network:
    dropout: [0.05, 0.25]
    blocks: [1, 2]
    width: [32, 64]
budgets:
  standard: {network: {dropout: [0.05], width: [32]}}
  quick: {lr: [0.1], network: {dropout: [0.05], blocks: [1], width: [16]}}
cases:
  - when: {dataset: [dd]}
    pre_transform: {least: 1e-4} # as benchmarked, which drops every negative entry too
