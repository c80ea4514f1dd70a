about: hyperbolic GCN, on the Poincaré ball or the hyperboloid
source: Chami et al. (2019); the readout and the grid are WLHN's
learner: neural
network:
  _target_: tenfold.models.hgcn.HGCN
  manifold: poincare # or hyperboloid
  dropout: 0.2
lr: 1e-3
batch_size: 64
stop: loss
max_epochs: 300
grid:
  network:
    width: [32, 64, 128]
    depth: [1, 2, 3, 4]
budgets:
  standard: {network: {width: [32, 64]}}
  quick: {lr: [1e-2], network: {width: [32], depth: [1, 2]}}
