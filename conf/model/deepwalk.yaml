about: skip-gram over uniform walks, for nodes or links
source: Perozzi, Al-Rfou and Skiena (2014); the sizes are those of Kipf and Welling (2016)
learner: embedding
runs_on: [nodes, links]
embedding:
  _target_: tenfold.models.node2vec.DeepWalk
  width: 128
  walks: 10
  steps: 80
  window: 10
budgets:
  quick: {embedding: {walks: [4], steps: [40]}}
cases:
  - when: {metric: [nmi]}
    head: kmeans
