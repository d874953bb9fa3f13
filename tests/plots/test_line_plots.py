from matplotlib.figure import Figure

from binseq_sym.plots import Panel, panels

LINE = {1000: 2, 3000: 1}


def painted(*row):
    panels("a row", [row]).paint(figure := Figure())
    return figure


def test_panels_share_a_legend_that_has_every_label():
    figure = painted(
        Panel({"a": LINE}, "x", "y", dashed={"b": LINE}, samples=[LINE, LINE]), Panel({"a": LINE}, "u", "v")
    )
    assert [text.get_text() for text in figure.legends[0].texts] == ["one sample", "a", "b"]
    assert [(axes.get_xlabel(), len(axes.lines), axes.get_legend()) for axes in figure.axes] == [
        ("x", 4, None),
        ("u", 1, None),
    ]


def test_panels_with_other_labels_have_their_own_legends():
    figure = painted(Panel({"a": LINE}, "x", "y"), Panel({}, "x", "y", dots={"b": LINE}))
    assert not figure.legends
    assert [axes.get_legend().texts[0].get_text() for axes in figure.axes] == ["a", "b"]


def test_a_short_logarithmic_axis_has_plain_numbers():
    (axes,) = painted(Panel({"a": LINE}, "x", "y", log="x")).axes
    assert (axes.get_xscale(), axes.get_yscale()) == ("log", "linear")
    assert "2000" in [label.get_text() for label in axes.get_xticklabels(minor=True)]
