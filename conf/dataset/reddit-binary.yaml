about: 2000 discussion threads, 2 classes
source: Yanardag and Vishwanathan (2015)
name: REDDIT-BINARY
features: degree
expect:
  graphs: 2000
  classes: 2
  content: "95b1ca464cf28c4e2741014c8ccc11ec"
folds: errica
fold_files:
  errica:
    degree:
      by: Errica et al. for degree features
      file: splits/degree/REDDIT-BINARY_splits.json
      url: https://raw.githubusercontent.com/diningphil/gnn-comparison/c524e97193e31195370efc2c3c344dd1d8f5c460/data_splits/COLLABORATIVE_DEGREE/REDDIT-BINARY_splits.json
      digest: "0e3ad3a48eb76ff1f67b1b291e8a23b1"
    constant:
      by: Errica et al. for constant features
      file: splits/REDDIT-BINARY_splits.json
      url: https://raw.githubusercontent.com/diningphil/gnn-comparison/c524e97193e31195370efc2c3c344dd1d8f5c460/data_splits/COLLABORATIVE_1/REDDIT-BINARY_splits.json
      digest: "b64fe8a0089aafcc94973be3eb2491b9"
