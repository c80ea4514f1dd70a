about: 93087 molecules, 17 binary targets
source: Hu et al. (2020); Wu et al. (2018)
reader: ogb
name: ogbg-molmuv
url: http://snap.stanford.edu/ogb/data/graphproppred/csv_mol_download
archive: muv.zip
task: binary
metric: average_precision
expect:
  graphs: 93087
  targets: 17
