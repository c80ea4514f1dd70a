# 48 candidates: 510 trials per cell.
about: differentiable hierarchical pooling
source: Ying et al. (2018); grid of Errica et al. (2020)
learner: neural
network:
  _target_: tenfold.models.diffpool.DiffPool
  dense: 50
  normalise: false
batch_size: 8
clip_norm: 2.0
max_epochs: 3000
patience: 500
grid:
  lr: [1e-3, 1e-4, 1e-5]
  stop: [metric, loss]
  network:
    levels: [1, 2]
    hidden: [32, 64]
    embedding: [64, 128]
budgets: # larger batches, because a step costs about the same
  standard: {batch_size: [32], lr: [1e-3], network: {embedding: [64]}}
  quick: {batch_size: [32], lr: [1e-3], network: {levels: [1], hidden: [32], embedding: [64]}}
