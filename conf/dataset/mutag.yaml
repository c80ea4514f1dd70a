about: 188 molecules, 2 classes
source: Debnath et al. (1991); Kriege and Mutzel (2012)
name: MUTAG
features: labels
expect:
  graphs: 188
  classes: 2
  content: "9a27b1c30e7a82ce637d65c622c34a2e"
folds: stratified # Errica et al. published none
