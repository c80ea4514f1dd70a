"""From YAML to planned cells, and the functions that `import tenfold` offers."""
