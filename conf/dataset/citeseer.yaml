about: one graph of 3327 papers, 4552 citations, 6 topics
source: Sen et al. (2008); the split of Yang, Cohen and Salakhutdinov (2016)
reader: planetoid
name: CiteSeer
url: https://github.com/kimiyoung/planetoid/raw/master/data
expect:
  structure: "4345631036289f4d74835c7626015f2e"
  x: "782058712bac71502473e4146a6fb9fc"
