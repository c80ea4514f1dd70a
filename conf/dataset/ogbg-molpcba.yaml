about: 437929 molecules, 128 binary targets
source: Hu et al. (2020); Wu et al. (2018)
reader: ogb
name: ogbg-molpcba
url: http://snap.stanford.edu/ogb/data/graphproppred/csv_mol_download
archive: pcba.zip
task: binary
metric: average_precision
expect:
  graphs: 437929
  targets: 128
