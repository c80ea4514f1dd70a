about: one graph of 19717 papers, 44324 citations, 3 topics
source: Namata et al. (2012); the split of Yang, Cohen and Salakhutdinov (2016)
reader: planetoid
name: PubMed
url: https://github.com/kimiyoung/planetoid/raw/master/data
expect:
  structure: "c83767dd2f8b49a6612121ff36ea75d9"
