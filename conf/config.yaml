# Every top-level override, with its default.

# What a cell is. The first four each name a file in the folder of the same name.
dataset: null
model: null
budget: null # the dataset's: paper, but standard for SMILES
protocol: null # the one that fits the dataset and the model: errica, ogb, node or link
metric: null # short for dataset.metric
experiment: null # a whole table of cells, from the folder of that name
seed: 0
name: null # a label for the row, in place of the model and its changed keys

# Where and how it runs.
runs_dir: runs
workers: null # one per usable core; 0 works in the calling process
device: auto # or cpu, or cuda
compile: auto # or true, or false
executor: local # or dask, with executor.address, executor.scheduler_file or executor.slurm.* for a cluster
limits: # of one training or Gram matrix, as in 2h or 8GB; past them a cell is OOR
  time: null
  memory: null
save_every: 3m # a training's state
tracking: mlflow # or none
