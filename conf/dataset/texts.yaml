about: your own labelled texts as sets of word vectors, with dataset.path=FILE.csv or FOLDER
reader: texts
default_budget: standard
