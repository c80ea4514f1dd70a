about: 3115 tweets as sets of word vectors, 3 sentiments
source: Sanders (2011), as prepared by Kusner et al. (2015)
reader: texts
name: twitter
url: https://raw.githubusercontent.com/mkusner/wmd/master
archive: all_twitter_by_line.txt
empty: skip # a few have only stop words
metric: error
expect:
  classes: 3
  content: "6c24888b52144fba63689ede51583959"
