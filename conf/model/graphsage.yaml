# 72 candidates: 750 trials per cell.
about: GraphSAGE as benchmarked, without sampling
source: Hamilton et al. (2017); grid of Errica et al. (2020)
learner: neural
network:
  _target_: tenfold.models.graphsage.GraphSAGE
  normalise: false
batch_size: 32
max_epochs: 1000
patience: 500
grid:
  lr: [1e-4, 1e-2, 1e-3]
  stop: [metric, loss]
  network:
    width: [32, 64]
    depth: [3, 5]
    aggregator: [sum, max, mean]
budgets:
  standard: {lr: [1e-2, 1e-3], network: {width: [64], depth: [3], aggregator: [sum, mean]}}
  quick: {lr: [3e-3], stop: [loss], network: {width: [32], depth: [3], aggregator: [sum, mean]}}
