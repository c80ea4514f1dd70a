about: GraphSAGE with sampled neighbours and their mean
source: Hamilton, Ying and Leskovec (2017); the grid is GraphSAGE's
learner: neural
network:
  _target_: tenfold.models.sage_sampled.SampledSAGE
  readout: sum # or mean, or max
  aggregator: mean
  samples: 10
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
