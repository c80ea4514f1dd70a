about: the GIN baseline of the Open Graph Benchmark, with atom and bond encoders
source: Hu et al. (2020)
learner: neural
network:
  _target_: tenfold.models.ogb.OGBNetwork
  conv: gin
  width: 300
  depth: 5
  dropout: 0.5
lr: 1e-3
batch_size: 32
max_epochs: 100
budgets:
  quick: {network: {width: [64], depth: [3]}}
