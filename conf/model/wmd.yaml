about: Word Mover's Distance under k nearest neighbours; the baseline on sets
source: Kusner, Sun, Kolkin and Weinberger (2015)
learner: knn
runs_on: [sets]
distance:
  _target_: tenfold.models.wmd.WordMovers
grid:
  k: [19, 17, 15, 13, 11, 9, 7, 5, 3, 1]
budgets:
  quick: {k: [3, 1]}
