about: 4110 molecules, 2 classes
source: Wale et al. (2008); Shervashidze et al. (2011)
name: NCI1
features: labels
expect:
  graphs: 4110
  classes: 2
  content: "7a9ea682e48de01b4810a37f6a0c52a9"
folds: errica
fold_files:
  errica:
    by: Errica et al.
    file: splits/NCI1_splits.json
    url: https://raw.githubusercontent.com/diningphil/gnn-comparison/c524e97193e31195370efc2c3c344dd1d8f5c460/data_splits/CHEMICAL/NCI1_splits.json
    digest: "07f94316604057186678b6442defe38b"
