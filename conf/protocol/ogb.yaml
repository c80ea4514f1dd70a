about: Hu et al. (2020); one shipped scaffold split, and ten seeds
kind: ogb
seeds: 10
