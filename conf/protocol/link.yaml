about: Kipf and Welling (2016); edges split 85/5/10 ten times, with as many non-edges to validate and test on
kind: link
splits: 10
