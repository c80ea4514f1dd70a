about: one graph of 2708 papers, 5278 citations, 7 topics
source: Sen et al. (2008); the split of Yang, Cohen and Salakhutdinov (2016)
reader: planetoid
name: Cora
url: https://github.com/kimiyoung/planetoid/raw/master/data
expect:
  structure: "956d6ecf06efe549b25d2f8528c7779d"
  x: "3bf048b08a9c9e8db2a7b64a1a0668a5"
