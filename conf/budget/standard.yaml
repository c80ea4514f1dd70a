about: at most 8 candidates, 200 epochs and patience 50 for a network; the whole grid for a kernel
candidates: 8
max_epochs: 200
patience: 50
