about: 2039 molecules, 1 binary target
source: Hu et al. (2020); Wu et al. (2018)
reader: ogb
name: ogbg-molbbbp
url: http://snap.stanford.edu/ogb/data/graphproppred/csv_mol_download
archive: bbbp.zip
task: binary
metric: roc_auc
expect:
  graphs: 2039
  targets: 1
