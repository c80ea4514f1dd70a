about: 1128 molecules, 1 regression target
source: Hu et al. (2020); Wu et al. (2018)
reader: ogb
name: ogbg-molesol
url: http://snap.stanford.edu/ogb/data/graphproppred/csv_mol_download
archive: esol.zip
task: regression
metric: rmse
expect:
  graphs: 1128
  targets: 1
