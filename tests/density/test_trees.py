import pytest

from binseq_sym.density.cylinders import partition
from binseq_sym.density.measures import galton_watson
from binseq_sym.density.trees import all_trees, code


@pytest.mark.parametrize(("generations", "children", "bits"), [(3, 2, 7), (2, 3, 4), (5, 1, 5), (0, 2, 0)])
def test_the_trees_are_the_words_with_mass(generations, children, bits):
    words = sorted(code(tree, generations, children) for tree in all_trees(generations, children))
    assert words == [word for word in partition(bits) if galton_watson("1/3", children).mass(word)]


def test_a_tree_is_cut_or_padded():
    tree = ((None, ((),)),)
    assert [code(tree, generations) for generations in (1, 2, 3)] == ["1", "110", "1100100"]
    assert (code((), 2), code(None, 2)) == ("100", "000")


@pytest.mark.parametrize(
    ("call", "message"),
    [(lambda: code(((), (), ()), 2), "at most 2"), (lambda: code((), 40), "bits"), (lambda: all_trees(7), "too many")],
)
def test_bad_input(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("tree", [(False, ()), ("leaf",), (((), (), ()),)])
def test_the_last_generation_must_be_trees_too(tree):
    with pytest.raises(ValueError, match="a tree is None"):
        code(tree, generations=2)
