about: 134,000 small molecules from their SMILES, 12 quantum-chemical targets
source: Ramakrishnan et al. (2014); Wu et al. (2018)
reader: smiles
name: qm9
url: https://deepchemdata.s3-us-west-1.amazonaws.com/datasets
archive: qm9.csv
targets: [mu, alpha, homo, lumo, gap, r2, zpve, u0, u298, h298, g298, cv]
task: regression
metric: mae
folds: random
default_budget: standard
