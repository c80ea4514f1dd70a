about: the whole grid and all its epochs
