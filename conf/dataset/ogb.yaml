about: molecules in OGB's files, with dataset.path=ZIP_OR_FOLDER
reader: ogb
