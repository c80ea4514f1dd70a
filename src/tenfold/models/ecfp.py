"""Extended-connectivity fingerprints: Rogers and Hahn (2010), as RDKit's Morgan counts."""

import numpy as np

from tenfold.core.chemistry import molecule, rdkit
from tenfold.core.errors import require_integer
from tenfold.core.graphs import Graphs


class MorganCounts:
    """How often each atom environment of up to `radius` bonds occurs, folded into `size` columns."""

    reads = "text"

    def __init__(self, radius: int = 2, size: int = 2048) -> None:
        require_integer("radius", radius, least=0)
        require_integer("size", size)
        rdkit()
        self.radius, self.size = radius, size

    def __call__(self, graphs: Graphs) -> np.ndarray:
        from rdkit.Chem.rdFingerprintGenerator import GetMorganGenerator

        generator = GetMorganGenerator(radius=self.radius, fpSize=self.size)
        counts = np.empty((len(graphs), self.size), np.float32)
        for row, smiles in zip(counts, graphs.smiles, strict=True):
            row[:] = generator.GetCountFingerprintAsNumPy(molecule(smiles))
        return counts
