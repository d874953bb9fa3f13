"""Rooted trees as words: a bit for each vertex of the full tree, in breadth-first order, that says if it is present.

A tree is None if it is empty, and otherwise the tuple of its subtrees, in order. Missing ones at the end are empty.
"""

from itertools import product
from typing import Optional

from binseq_sym.numeric.exact import whole

Tree = Optional[tuple["Tree", ...]]  # noqa: UP045 (a recursive alias)
MAX_SIZE = 10**6
MAX_LISTED = 10**5


def _shape(generations: int, children: int) -> tuple[int, int]:
    return whole(generations, "the number of generations", 0, 64), whole(children, "the number of children", 1, 64)


def code(tree: Tree, generations: int, children: int = 2) -> str:
    """Write a tree's first generations as a word.

    Parameters
    ----------
    tree : tuple or None
        None if it is empty, and otherwise the tuple of its subtrees.
    generations : int
        How many to write. The root is the first.
    children : int
        The most children that a vertex can have.

    Returns
    -------
    str
        A bit for each vertex of the full tree, in breadth-first order: 1 if it is present.

    Examples
    --------
    >>> code((None, ((),)), generations=3)
    '1010010'
    """
    generations, children = _shape(generations, children)
    if sum(children**generation for generation in range(generations)) > MAX_SIZE:
        raise ValueError(f"a tree's word has at most {MAX_SIZE:,} bits")
    level, bits = [tree], []
    for generation in range(generations):
        if generation:
            level = [child for vertex in level for child in _subtrees(vertex, children)]
        bits += ["0" if _checked(vertex, children) is None else "1" for vertex in level]
    return "".join(bits)


def _checked(vertex: Tree, children: int) -> Tree:
    if vertex is not None and (not isinstance(vertex, tuple | list) or len(vertex) > children):
        raise ValueError(f"a tree is None, or a tuple of at most {children} subtrees")
    return vertex


def _subtrees(vertex: Tree, children: int) -> list[Tree]:
    return [*(vertex or ()), *[None] * children][:children]


def all_trees(generations: int, children: int = 2) -> list[Tree]:
    """List every tree of at most so many generations, the empty one too.

    Parameters
    ----------
    generations : int
        The greatest height. The root is the first generation.
    children : int
        The most children that a vertex can have.

    Returns
    -------
    list of tuple or None
        The trees, as `code` takes them.

    Raises
    ------
    ValueError
        If there are over 10^5.

    Examples
    --------
    >>> [len(all_trees(generations)) for generations in range(5)]
    [1, 2, 5, 26, 677]
    """
    generations, children = _shape(generations, children)
    trees: list[Tree] = [None]
    for _ in range(generations):
        if len(trees) ** children > MAX_LISTED:
            raise ValueError(f"there are too many trees of {generations} generations to list")
        trees = [None, *product(trees, repeat=children)]
    return trees
