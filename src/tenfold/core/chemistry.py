"""RDKit, which is an extra."""

from functools import cache
from typing import Any

from tenfold.core.errors import ConfigError


@cache
def rdkit() -> Any:
    """`rdkit.Chem`, silenced: we report what it rejects, with line numbers."""
    try:
        from rdkit import Chem, rdBase
    except ImportError as error:
        raise ConfigError("Reading SMILES needs RDKit. Install it with: pip install 'tenfold[chem]'") from error
    rdBase.DisableLog("rdApp.*")
    return Chem


def molecule(smiles: str) -> Any:
    """Of a dataset that has been read. OGB's hold a few valences that today's RDKit refuses."""
    chem = rdkit()
    if (found := chem.MolFromSmiles(smiles)) is None:
        found = chem.MolFromSmiles(smiles, sanitize=False)
        found.UpdatePropertyCache(strict=False)
        chem.SanitizeMol(found, chem.SANITIZE_ALL ^ chem.SANITIZE_PROPERTIES, catchErrors=True)
        chem.FastFindRings(found)
    return found
