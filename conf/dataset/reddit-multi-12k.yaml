about: 11929 discussion threads, 11 classes
source: Yanardag and Vishwanathan (2015)
name: REDDIT-MULTI-12K
features: degree
expect:
  graphs: 11929
  classes: 11
folds: stratified # Errica et al. published none
