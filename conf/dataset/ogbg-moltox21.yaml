about: 7831 molecules, 12 binary targets
source: Hu et al. (2020); Wu et al. (2018)
reader: ogb
name: ogbg-moltox21
url: http://snap.stanford.edu/ogb/data/graphproppred/csv_mol_download
archive: tox21.zip
task: binary
metric: roc_auc
expect:
  graphs: 7831
  targets: 12
