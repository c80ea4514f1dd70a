about: 642 molecules, 1 regression target
source: Hu et al. (2020); Wu et al. (2018)
reader: ogb
name: ogbg-molfreesolv
url: http://snap.stanford.edu/ogb/data/graphproppred/csv_mol_download
archive: freesolv.zip
task: regression
metric: rmse
expect:
  graphs: 642
  targets: 1
