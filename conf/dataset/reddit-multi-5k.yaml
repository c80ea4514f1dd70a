about: 4999 discussion threads, 5 classes
source: Yanardag and Vishwanathan (2015)
name: REDDIT-MULTI-5K
features: degree
expect:
  graphs: 4999
  classes: 5
folds: errica
fold_files:
  errica:
    degree:
      by: Errica et al. for degree features
      file: splits/degree/REDDIT-MULTI-5K_splits.json
      url: https://raw.githubusercontent.com/diningphil/gnn-comparison/c524e97193e31195370efc2c3c344dd1d8f5c460/data_splits/COLLABORATIVE_DEGREE/REDDIT-MULTI-5K_splits.json
      digest: "4c87bb7a29cfadf88191fd1453388bab"
    constant:
      by: Errica et al. for constant features
      file: splits/REDDIT-MULTI-5K_splits.json
      url: https://raw.githubusercontent.com/diningphil/gnn-comparison/c524e97193e31195370efc2c3c344dd1d8f5c460/data_splits/COLLABORATIVE_1/REDDIT-MULTI-5K_splits.json
      digest: "9194ba899ce54adcec730396ff571d9e"
