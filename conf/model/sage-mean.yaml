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
on_nodes:
  network: {_target_: tenfold.models.sage_sampled.NodeSAGE, width: 64, depth: 2, aggregator: mean, samples: 10, dropout: 0.5}
  lr: 1e-2
  weight_decay: 5e-4
  stop: loss
  max_epochs: 500
  patience: 50
