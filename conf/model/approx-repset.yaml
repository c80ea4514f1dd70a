about: relaxed matchings of a graph's node vectors with learned sets; reads no edges
source: Skianis, Nikolentzos, Limnios and Vazirgiannis (2020); the grid is a reconstruction
learner: neural
runs_on: [graphs, sets]
network:
  _target_: tenfold.models.repset.ApproxRepSet
  as_coded: false
lr: 1e-3
batch_size: 64
max_epochs: 300
patience: 50
grid:
  network:
    hidden_sets: [20, 30, 50, 100]
    elements: [10, 20, 50]
budgets:
  standard: {network: {hidden_sets: [20, 50], elements: [10, 20]}}
  quick: {lr: [1e-2], batch_size: [32], stop: [metric, loss], network: {hidden_sets: [10], elements: [20]}}
