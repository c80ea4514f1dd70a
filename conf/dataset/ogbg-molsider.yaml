about: 1427 molecules, 27 binary targets
source: Hu et al. (2020); Wu et al. (2018)
reader: ogb
name: ogbg-molsider
url: http://snap.stanford.edu/ogb/data/graphproppred/csv_mol_download
archive: sider.zip
task: binary
metric: roc_auc
expect:
  graphs: 1427
  targets: 27
