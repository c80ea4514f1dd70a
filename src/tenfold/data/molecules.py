"""Molecules as graphs, with the features of OGB (Hu et al. 2020). Each feature is the place of a value in a list."""

from array import array
from collections.abc import Sequence
from typing import Any

import numpy as np

from tenfold.core.chemistry import molecule, rdkit
from tenfold.data.raw import RawGraphs

# A value that a list lacks takes its last place.
OTHER = None
ATOM: dict[str, Any] = {
    "GetAtomicNum": [*range(1, 119), OTHER],
    "GetChiralTag": ["CHI_UNSPECIFIED", "CHI_TETRAHEDRAL_CW", "CHI_TETRAHEDRAL_CCW", "CHI_OTHER", OTHER],
    "GetTotalDegree": [*range(11), OTHER],
    "GetFormalCharge": [*range(-5, 6), OTHER],
    "GetTotalNumHs": [*range(9), OTHER],
    "GetNumRadicalElectrons": [*range(5), OTHER],
    "GetHybridization": ["SP", "SP2", "SP3", "SP3D", "SP3D2", OTHER],
    "GetIsAromatic": [False, True],
    "IsInRing": [False, True],
}
BOND: dict[str, Any] = {
    "GetBondType": ["SINGLE", "DOUBLE", "TRIPLE", "AROMATIC", OTHER],
    "GetStereo": ["STEREONONE", "STEREOZ", "STEREOE", "STEREOCIS", "STEREOTRANS", "STEREOANY"],
    "GetIsConjugated": [False, True],
}
ATOM_CATEGORIES, BOND_CATEGORIES = (tuple(map(len, features.values())) for features in (ATOM, BOND))


def molecular(
    sizes: np.ndarray, pairs: np.ndarray, atoms: np.ndarray, bonds: np.ndarray, smiles: list[str]
) -> RawGraphs:
    return RawGraphs(
        sizes,
        pairs,
        node_labels=atoms,
        edge_labels=bonds,
        categories=ATOM_CATEGORIES,
        edge_categories=BOND_CATEGORIES,
        molecular=True,
        smiles=smiles,
    )


def read_molecules(texts: Sequence[str]) -> tuple[RawGraphs, np.ndarray]:
    """The graphs of the SMILES that RDKit accepts, and which those are."""
    chem = rdkit()
    options = chem.SmilesParserParams()
    options.parseName = False  # or "CC O" would pass for ethane, named O
    of_atom, of_bond = _readers(chem.Atom, ATOM), _readers(chem.Bond, BOND)
    sizes, pairs, atoms, bonds, kept, start = [], array("i"), array("B"), array("B"), [], 0
    for text in texts:
        mol: Any = chem.MolFromSmiles(text, options) if text.isascii() and text.isprintable() else None
        kept.append(mol is not None and mol.GetNumAtoms() > 0)
        if not kept[-1]:
            continue
        sizes.append(mol.GetNumAtoms())
        for atom in map(mol.GetAtomWithIdx, range(sizes[-1])):
            atoms.extend([places.get(read(atom), last) for read, places, last in of_atom])
        for bond in map(mol.GetBondWithIdx, range(mol.GetNumBonds())):
            pairs.extend((start + bond.GetBeginAtomIdx(), start + bond.GetEndAtomIdx()))
            bonds.extend([places.get(read(bond), last) for read, places, last in of_bond])
        start += sizes[-1]
    smiles = [text for text, ok in zip(texts, kept, strict=True) if ok]
    features = np.reshape(atoms, (-1, len(ATOM))), np.reshape(bonds, (-1, len(BOND)))
    return molecular(np.array(sizes, np.int64), np.reshape(pairs, (-1, 2)), *features, smiles), np.array(kept, bool)


def _readers(kind: type, features: dict[str, Any]) -> list[tuple[Any, dict[Any, int], int]]:
    """For each feature its method, the place of each value, and the last place."""
    chem = rdkit()
    enums = {"GetChiralTag": chem.ChiralType, "GetHybridization": chem.HybridizationType}
    enums |= {"GetBondType": chem.BondType, "GetStereo": chem.BondStereo}
    return [
        (
            getattr(kind, method),
            {getattr(enums[method], v) if isinstance(v, str) else v: place for place, v in enumerate(values)},
            len(values) - 1,
        )
        for method, values in features.items()
    ]


def scaffold_groups(smiles: Sequence[str]) -> np.ndarray:
    """By Bemis-Murcko scaffold, without chirality. Molecules that have no ring are one group."""
    chem = rdkit()
    from rdkit.Chem.Scaffolds.MurckoScaffold import GetScaffoldForMol

    def scaffold(text: str) -> str:
        whole = molecule(text)
        chem.RemoveStereochemistry(whole)
        try:
            return str(chem.MolToSmiles(GetScaffoldForMol(whole), isomericSmiles=False))
        except ValueError:  # a valence that RDKit refuses
            return text

    return numbered_groups([scaffold(text) for text in smiles])


def numbered_groups(names: Sequence[object]) -> np.ndarray:
    """In the order of their first members, so that how a group is spelt moves no fold."""
    numbers: dict[object, int] = {}
    return np.array([numbers.setdefault(name, len(numbers)) for name in names], np.int64)
