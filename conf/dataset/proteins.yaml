about: 1113 proteins, 2 classes
source: Borgwardt et al. (2005); Dobson and Doig (2003)
name: PROTEINS
features: labels
expect:
  graphs: 1113
  classes: 2
  content: "26023e1850147284a86cbdcc26504dcd"
folds: errica
fold_files:
  errica:
    by: Errica et al.
    file: splits/PROTEINS_full_splits.json
    url: https://raw.githubusercontent.com/diningphil/gnn-comparison/c524e97193e31195370efc2c3c344dd1d8f5c460/data_splits/CHEMICAL/PROTEINS_full_splits.json
    digest: "6cb5287852337bf06f010df2e6795296"
