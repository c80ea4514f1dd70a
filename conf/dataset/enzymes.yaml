about: 600 enzymes, 6 classes
source: Borgwardt et al. (2005); Schomburg et al. (2004)
name: ENZYMES
features: labels+attributes
expect:
  graphs: 600
  classes: 6
  content: "7a40cc122b3afeff7dd252a813bd57d1"
folds: errica
fold_files:
  errica:
    by: Errica et al.
    file: splits/ENZYMES_splits.json
    url: https://raw.githubusercontent.com/diningphil/gnn-comparison/c524e97193e31195370efc2c3c344dd1d8f5c460/data_splits/CHEMICAL/ENZYMES_splits.json
    digest: "055a7bd5feb1a2934201a6b655114b02"
