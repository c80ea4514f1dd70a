about: graph attention network
source: Veličković et al. (2018); the grid is GraphSAGE's
learner: neural
network:
  _target_: tenfold.models.gat.GAT
  readout: sum # or mean, or max
  heads: 8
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
  network: {_target_: tenfold.models.gat.NodeGAT, width: 64, depth: 2, heads: 8, output_heads: 1, dropout: 0.6}
  lr: 5e-3
  weight_decay: 5e-4
  stop: loss
  max_epochs: 2000
  patience: 100
  cases:
    - when: {dataset: [pubmed]}
      network: {output_heads: 8}
      lr: 1e-2
      weight_decay: 1e-3
