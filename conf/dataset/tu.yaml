about: your own, with dataset.path=ZIP_OR_FOLDER, or any other of the TU site, with dataset.name=NAME
source: Morris et al. (2020)
features: auto # all that the nodes carry, or else their degree
folds: stratified
fold_seed: 0
