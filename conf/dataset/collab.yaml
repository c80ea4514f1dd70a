about: 5000 co-authors' ego-networks, 3 classes
source: Yanardag and Vishwanathan (2015)
name: COLLAB
features: degree
expect:
  graphs: 5000
  classes: 3
  content: "33fa42e092f98ef538a4f0ccd9372048"
folds: errica
fold_files:
  errica:
    degree:
      by: Errica et al. for degree features
      file: splits/degree/COLLAB_splits.json
      url: https://raw.githubusercontent.com/diningphil/gnn-comparison/c524e97193e31195370efc2c3c344dd1d8f5c460/data_splits/COLLABORATIVE_DEGREE/COLLAB_splits.json
      digest: "11273d6653086646b1c473754c7e6ca4"
    constant:
      by: Errica et al. for constant features
      file: splits/COLLAB_splits.json
      url: https://raw.githubusercontent.com/diningphil/gnn-comparison/c524e97193e31195370efc2c3c344dd1d8f5c460/data_splits/COLLABORATIVE_1/COLLAB_splits.json
      digest: "70d8b3e007253d1544fdf92a59860eb3"
