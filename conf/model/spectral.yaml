about: Laplacian eigenmaps, for nodes or links
source: Belkin and Niyogi (2003)
learner: embedding
runs_on: [nodes, links]
embedding:
  _target_: tenfold.models.spectral.Eigenmaps
  width: 128
cases:
  - when: {metric: [nmi]}
    head: kmeans
