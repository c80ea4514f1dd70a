about: 737 sports articles as sets of word vectors, 5 classes
source: Greene and Cunningham (2006); copyright BBC, for non-commercial research
reader: texts
name: bbcsport
url: http://mlg.ucd.ie/files/datasets
archive: bbcsport-fulltext.zip
undecodable: skip # one article has a pound sign in Latin-1
metric: error
expect:
  classes: 5
  content: "f7b2a6c1e11124dd6a2813ee380a381f"
