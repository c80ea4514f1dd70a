about: 4200 molecules, 1 regression target
source: Hu et al. (2020); Wu et al. (2018)
reader: ogb
name: ogbg-mollipo
url: http://snap.stanford.edu/ogb/data/graphproppred/csv_mol_download
archive: lipophilicity.zip
task: regression
metric: rmse
expect:
  graphs: 4200
  targets: 1
