about: 41127 molecules, 1 binary target
source: Hu et al. (2020); Wu et al. (2018)
reader: ogb
name: ogbg-molhiv
url: http://snap.stanford.edu/ogb/data/graphproppred/csv_mol_download
archive: hiv.zip
task: binary
metric: roc_auc
expect:
  graphs: 41127
  targets: 1
