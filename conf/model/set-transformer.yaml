about: Set Transformer over a graph's node vectors; reads no edges
source: Lee et al. (2019)
learner: neural
runs_on: [graphs, sets]
network:
  _target_: tenfold.models.set_transformer.SetTransformer
  heads: 4
  points: 32
batch_size: 64
max_epochs: 300
patience: 50
grid:
  lr: [1e-4, 1e-3]
  stop: [metric, loss]
  network: {width: [64, 128]}
budgets:
  quick: {lr: [3e-3], batch_size: [32], network: {width: [16], points: [4]}}
