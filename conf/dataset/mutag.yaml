about: 188 molecules, 2 classes
source: Debnath et al. (1991); Kriege and Mutzel (2012)
name: MUTAG
features: labels
expect:
  graphs: 188
  classes: 2
  content: "9a27b1c30e7a82ce637d65c622c34a2e"
folds: stratified # Errica et al. published none
fold_files:
  wlhn:
    by: the WLHN paper
    file: splits/MUTAG_splits.json
    url: https://raw.githubusercontent.com/MichailChatzianastasis/WLHN/6f156c48ebda4a814a2f28265866111abf911982/data_splits/MUTAG_splits.json
    digest: "ad0a7ed9780ecee3159922cf7e657ce5"
