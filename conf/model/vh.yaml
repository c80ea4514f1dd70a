about: vertex histogram kernel, which reads no edges
source: Nikolentzos, Siglidis and Vazirgiannis (2021)
learner: svm
kernel:
  _target_: tenfold.models.vh.VertexHistogram
grid:
  C: [1e-3, 1e-2, 0.1, 1.0, 10.0, 100.0, 1000.0]
budgets:
  quick: {C: [10.0, 1000.0]}
