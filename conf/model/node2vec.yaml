about: skip-gram over biased walks, for nodes or links
source: Grover and Leskovec (2016); the grid is three of their 25 pairs of p and q
learner: embedding
runs_on: [nodes, links]
embedding:
  _target_: tenfold.models.node2vec.Node2Vec
  width: 128
  walks: 10
  steps: 80
  window: 10
  p: 1.0
grid:
  embedding: {q: [2.0, 0.5, 1.0]}
budgets:
  quick: {embedding: {walks: [4], steps: [40], q: [1.0]}}
cases:
  - when: {metric: [nmi]}
    head: kmeans
