# 108 candidates; 72 on ENZYMES; 24 on the REDDIT sets and COLLAB.
about: structure-agnostic; a molecular fingerprint on labels alone, deep multisets otherwise; on nodes, an MLP
source: Errica et al. (2020)
learner: neural
runs_on: [graphs, sets]
network:
  _target_: tenfold.models.baselines.DeepMultisets
max_epochs: 5000
patience: 500
grid:
  batch_size: [32, 128]
  network: {width: [32, 128, 256]}
  lr: [1e-6, 1e-3, 0.1]
  weight_decay: [1e-4, 1e-3, 1e-2]
  stop: [metric, loss]
budgets:
  standard: {batch_size: [32], network: {width: [32, 128]}, lr: [1e-3], weight_decay: [1e-4, 1e-2]}
  quick: {batch_size: [32], network: {width: [32]}, lr: [1e-2, 1e-3], weight_decay: [1e-4], stop: [loss]}
cases:
  - when: {features: [labels, atoms]}
    network: {_target_: tenfold.models.baselines.MolecularFingerprint, rectify_logits: false}
  - when: {dataset: [enzymes]}
    batch_size: 32
    grid:
      network: {width: [32, 64, 128, 256]}
      lr: [1e-5, 1e-4, 1e-3]
      weight_decay: [1e-2, 1e-4, 1e-5]
      stop: [metric, loss]
  - when: {dataset: [imdb-binary, imdb-multi]}
    max_epochs: 3000
  - when: {dataset: [reddit-binary, reddit-multi-5k, reddit-multi-12k, collab]}
    batch_size: 32
    max_epochs: 3000
    grid:
      network: {width: [32, 128]}
      lr: [1e-3, 0.1]
      weight_decay: [1e-4, 1e-3, 1e-2]
      stop: [metric, loss]
on_nodes:
  network: {_target_: tenfold.models.baselines.NodeMLP, depth: 2, dropout: 0.5}
  lr: 1e-2
  stop: loss
  max_epochs: 500
  patience: 50
  grid:
    network: {width: [16, 64]}
    weight_decay: [5e-4, 5e-3]
