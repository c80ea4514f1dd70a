about: DeepSets over a graph's node vectors; reads no edges
source: Zaheer et al. (2017); the sizes are a reconstruction of Skianis et al. (2020)
learner: neural
runs_on: [graphs, sets]
network:
  _target_: tenfold.models.deepsets.DeepSets
  width: 30
  readout: sum
batch_size: 64
max_epochs: 300
patience: 50
grid:
  lr: [1e-3, 1e-2]
  stop: [metric, loss]
budgets:
  quick: {lr: [3e-3], batch_size: [16]}
