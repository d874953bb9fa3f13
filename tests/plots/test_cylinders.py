from matplotlib.figure import Figure

from binseq_sym.density.cylinders import words_up_to
from binseq_sym.density.measures import golden_mean
from binseq_sym.plots.cylinders import ribbons, steps, tree


def painted(picture):
    picture.paint(figure := Figure())
    return figure.axes[0]


def test_a_tree_labels_each_word_and_dots_empty_branches():
    axes = painted(tree({"title": {word: golden_mean().mass(word) for word in words_up_to(2)}}, "a tree"))
    assert [text.get_text() for text in axes.texts][-2:] == ["[10] 0.382", "[11] 0"]
    assert [line.get_linestyle() for line in axes.lines] == [*"-----", ":"]


def test_steps_stand_over_their_cylinders():
    (patch,) = painted(steps({"title": {"f": {"11": 3, "0": 1, "10": 2}}}, "f", "steps")).patches
    assert (list(patch.get_data().values), list(patch.get_data().edges)) == ([1, 2, 3], [0, 0.5, 0.75, 1])


def test_ribbons_place_each_word_by_its_mass():
    axes = painted(ribbons({"a": [("0", 0.5), ("1", 0.5)], "b": [("1", 0.25), ("0", 0.75)]}, "ribbons"))
    assert [text.get_position()[0] for text in axes.texts] == [0.25, 0.125, 0.75, 0.625]
