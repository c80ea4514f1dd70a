# 48 candidates, or 32 on graphs without labels. The paper's three rows are model.network.steps=1,2,3.
about: random walk graph neural network, with walks of 2 steps
source: Nikolentzos and Vazirgiannis (2020); the grid is a reconstruction
learner: neural
network:
  _target_: tenfold.models.rwnn.RWNN
  steps: 2
  dense: 32
lr: 0.01
scheduler: {_target_: torch.optim.lr_scheduler.StepLR, step_size: 50, gamma: 0.5}
batch_size: 64
stop: metric
max_epochs: 500
grid:
  network:
    hidden_graphs: [8, 16]
    hidden_nodes: [5, 10]
    width: [16, 32, 64]
    normalise: [false, true]
    dropout: [0.0, 0.2]
budgets:
  standard: {network: {hidden_nodes: [5], width: [32]}}
  quick: {network: {hidden_graphs: [8], hidden_nodes: [5], width: [16], dropout: [0.0]}}
cases:
  - when: {features: [degree, constant]}
    grid:
      network:
        hidden_graphs: [8, 16]
        hidden_nodes: [5, 10]
        width: [4, 8]
        normalise: [false, true]
        dropout: [0.0, 0.2]
    budgets:
      standard: {network: {hidden_nodes: [5], width: [8]}}
      quick: {network: {hidden_graphs: [8], hidden_nodes: [5], width: [4], dropout: [0.0]}}
