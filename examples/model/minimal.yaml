about: two stock GCN layers
learner: neural
network:
  _target_: minimal.Minimal
lr: 0.01
max_epochs: 200
patience: 50
grid:
  network: {width: [32, 64]}
