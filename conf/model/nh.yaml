about: neighbourhood hash kernel, by GraKeL
source: Hido and Kashima (2009)
learner: svm
kernel:
  _target_: tenfold.models.survey.Survey
  name: nh
  nh_type: count_sensitive
exempt:
  batch-mates: the labels' random bits are drawn for all graphs together
grid:
  kernel: {R: [1, 2, 3, 4, 5, 6]}
  C: [1e-3, 1e-2, 0.1, 1.0, 10.0, 100.0, 1000.0]
budgets:
  quick: {kernel: {R: [3]}, C: [10.0, 1000.0]}
