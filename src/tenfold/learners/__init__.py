"""Fitting: the SVM over Gram matrices, and the neural trainer."""
