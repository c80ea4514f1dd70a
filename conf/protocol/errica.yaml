about: Errica et al. (2020); per fold, select on a 90/10 holdout, then train the winner again
kind: errica
repeats: 3
final_holdout: fresh # `selection` stops the final runs on the selection's holdout, as the authors' code does
