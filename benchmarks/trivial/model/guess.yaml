about: Always the same class, from as many candidates as GIN has
learner: sklearn
features: {_target_: guess.Sizes}
estimator: {_target_: guess.Guess, variant: 0}
grid:
  estimator:
    first: [0, 1, 2, 3, 4, 5, 6, 7]
    second: [0, 1, 2, 3, 4, 5, 6, 7]
