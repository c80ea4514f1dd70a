about: 1477 molecules, 2 binary targets
source: Hu et al. (2020); Wu et al. (2018)
reader: ogb
name: ogbg-molclintox
url: http://snap.stanford.edu/ogb/data/graphproppred/csv_mol_download
archive: clintox.zip
task: binary
metric: roc_auc
expect:
  graphs: 1477
  targets: 2
