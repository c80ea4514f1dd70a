about: 1500 actors' ego-networks, 3 classes
source: Yanardag and Vishwanathan (2015)
name: IMDB-MULTI
features: degree
expect:
  graphs: 1500
  classes: 3
  content: "b968b205b9d643ab9f9df4374cb5ab2e"
folds: errica
fold_files:
  errica:
    degree:
      by: Errica et al. for degree features
      file: splits/degree/IMDB-MULTI_splits.json
      url: https://raw.githubusercontent.com/diningphil/gnn-comparison/c524e97193e31195370efc2c3c344dd1d8f5c460/data_splits/COLLABORATIVE_DEGREE/IMDB-MULTI_splits.json
      digest: "82fd627bfa5e3e93d6a74af99cb2106f"
    constant:
      by: Errica et al. for constant features
      file: splits/IMDB-MULTI_splits.json
      url: https://raw.githubusercontent.com/diningphil/gnn-comparison/c524e97193e31195370efc2c3c344dd1d8f5c460/data_splits/COLLABORATIVE_1/IMDB-MULTI_splits.json
      digest: "ebdf41f83c259d14038137aba85d81c8"
