about: 1513 molecules, 1 binary target
source: Hu et al. (2020); Wu et al. (2018)
reader: ogb
name: ogbg-molbace
url: http://snap.stanford.edu/ogb/data/graphproppred/csv_mol_download
archive: bace.zip
task: binary
metric: roc_auc
expect:
  graphs: 1513
  targets: 1
