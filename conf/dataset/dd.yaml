about: 1178 proteins, 2 classes
source: Dobson and Doig (2003); Shervashidze et al. (2011)
name: DD
features: labels
expect:
  graphs: 1178
  classes: 2
  content: "6d63accf2a1dbc648ee32726be11c1f0"
folds: errica
fold_files:
  errica:
    by: Errica et al.
    file: splits/DD_splits.json
    url: https://raw.githubusercontent.com/diningphil/gnn-comparison/c524e97193e31195370efc2c3c344dd1d8f5c460/data_splits/CHEMICAL/DD_splits.json
    digest: "cc22f4b6a86a9f1665b8bc05eb8077ae"
