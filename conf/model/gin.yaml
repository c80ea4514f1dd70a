# 64 candidates: 10 × (64 + 3) = 670 trials per cell.
about: graph isomorphism network
source: Xu et al. (2019); grid of Errica et al. (2020)
learner: neural
network:
  _target_: tenfold.models.gin.GIN
  readout: sum
  dropout_at_evaluation: false
lr: 0.01
scheduler: {_target_: torch.optim.lr_scheduler.StepLR, step_size: 50, gamma: 0.5}
max_epochs: 1000
patience: 500
grid:
  batch_size: [32, 128]
  network:
    together: [{width: 64, depth: 4}, {width: 32, depth: 4}, {width: 64, depth: 1}, {width: 32, depth: 2}]
    learn_eps: [true, false]
    dropout: [0.5, 0.0]
  stop: [metric, loss]
budgets:
  standard:
    batch_size: [32]
    network: {together: [{width: 64, depth: 4}, {width: 32, depth: 2}], learn_eps: [false]}
  quick:
    batch_size: [32]
    network: {together: [{width: 32, depth: 2}], learn_eps: [false], dropout: [0.0]}
cases:
  - when: {dataset: [proteins, imdb-binary, imdb-multi, reddit-binary, reddit-multi-5k, reddit-multi-12k, collab]}
    network: {readout: mean}
