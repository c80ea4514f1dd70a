about: your own sets of vectors or point clouds, with dataset.path=FILE.csv or FOLDER
reader: sets
default_budget: standard
