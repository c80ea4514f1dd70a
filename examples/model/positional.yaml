about: GINE with random-walk positional encodings and an auxiliary loss
learner: neural
pre_transform: # runs once, without labels, and is cached
  _target_: torch_geometric.transforms.AddRandomWalkPE
  walk_length: 8
  attr_name: pe
network:
  _target_: positional.Positional
  steps: ${model.pre_transform.walk_length}
  width: 32
  weight: 0.1
optimizer:
  _target_: torch.optim.RMSprop
  momentum: 0.5
lr: 1e-3
max_epochs: 200
patience: 50
grid:
  network: {depth: [2, 3]}
