about: the nodes of one graph; ten seeds on the Planetoid split, or stratified folds with inner selection
kind: node
seeds: 10 # on one split
repeats: 3 # on folds
