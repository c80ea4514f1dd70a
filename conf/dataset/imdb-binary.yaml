about: 1000 actors' ego-networks, 2 classes
source: Yanardag and Vishwanathan (2015)
name: IMDB-BINARY
features: degree
expect:
  graphs: 1000
  classes: 2
  content: "64a3469e713f0e6fda91b0d46ae6ff83"
folds: errica
fold_files:
  errica:
    degree:
      by: Errica et al. for degree features
      file: splits/degree/IMDB-BINARY_splits.json
      url: https://raw.githubusercontent.com/diningphil/gnn-comparison/c524e97193e31195370efc2c3c344dd1d8f5c460/data_splits/COLLABORATIVE_DEGREE/IMDB-BINARY_splits.json
      digest: "1d6d353c976563b14625e767f1a9f618"
    constant:
      by: Errica et al. for constant features
      file: splits/IMDB-BINARY_splits.json
      url: https://raw.githubusercontent.com/diningphil/gnn-comparison/c524e97193e31195370efc2c3c344dd1d8f5c460/data_splits/COLLABORATIVE_1/IMDB-BINARY_splits.json
      digest: "645573f7ca2a261b8c1372f9b53ec31c"
