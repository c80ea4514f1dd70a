about: 2 candidates and 30 epochs, for a first look and for CI
candidates: 2
kernel_candidates: 2
max_epochs: 30
