about: your own molecules, with dataset.path=FILE.csv dataset.targets=[COLUMN,…]
reader: smiles
default_budget: standard
task: auto # or binary, classification or regression
metric: auto # ROC-AUC, or RMSE for regression
folds: auto # by scaffold; or random, or by dataset.group=COLUMN or dataset.date=COLUMN
