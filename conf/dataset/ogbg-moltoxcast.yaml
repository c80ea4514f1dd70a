about: 8576 molecules, 617 binary targets
source: Hu et al. (2020); Wu et al. (2018)
reader: ogb
name: ogbg-moltoxcast
url: http://snap.stanford.edu/ogb/data/graphproppred/csv_mol_download
archive: toxcast.zip
task: binary
metric: roc_auc
expect:
  graphs: 8576
  targets: 617
