about: counts of labelled degrees
learner: svm
kernel:
  _target_: degree_kernel.DegreeKernel
grid:
  kernel: {cap: [4, 16]}
  C: [1.0, 10.0, 100.0]
