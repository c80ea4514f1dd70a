about: Laplacian eigenmaps, for nodes or links
source: Belkin and Niyogi (2003)
learner: embedding
runs_on: [nodes, links]
embedding:
  _target_: tenfold.models.spectral.Eigenmaps
grid:
  embedding: {width: [128, 32, 8]} # on a small graph, many eigenvectors only tell each node from all others
budgets:
  quick: {embedding: {width: [32, 8]}}
cases:
  - when: {predicts: [links], dataset: [cora, citeseer, pubmed]}
    grid:
      embedding: {width: [128]} # as in Kipf and Welling (2016)
  - when: {metric: [nmi]}
    head: kmeans
