"""The drawing of the dependencies."""

from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from binseq_sym.proof.claims.ledger import Entry
from binseq_sym.proof.claims.record import Basis, Erratum, Record, Severity, Verdict
from binseq_sym.suite.site import graph
from binseq_sym.suite.site.layout import arrange

pairs = st.sets(st.tuples(st.integers(0, 24), st.integers(0, 24)), max_size=50)


def claim(name, *uses, **parts):
    return Entry(Record(name, [], uses=list(uses), **parts), Verdict.HOLDS, Basis.PROVED, [])


def arrows(drawing):
    return {(*(drawing.boxes[end].name for end in arrow.ends), arrow.kind) for arrow in drawing.arrows}


@given(pairs)
def test_arrows_point_right_and_nothing_overlaps(pairs):
    edges = [(str(a), str(b)) for a, b in sorted(pairs) if a < b]
    heights = {str(number): 40 + 7 * (number % 5) for number in range(25)}
    layout = arrange(heights, edges)
    for (a, (left, top)), (b, (right, bottom)) in combinations(layout.boxes.items(), 2):
        assert left != right or abs(top - bottom) > (heights[a] + heights[b]) / 2
    for (a, b), route in layout.routes.items():
        assert (route[0], route[-1]) == (layout.boxes[a], layout.boxes[b])
        assert [column for column, _ in route] == list(range(route[0][0], route[-1][0] + 1))
        for column, y in route[1:-1]:
            assert all(abs(y - middle) > heights[name] / 2 for name, (c, middle) in layout.boxes.items() if c == column)
    assert all(heights[name] / 2 - 1 <= y <= layout.height - heights[name] / 2 for name, (_, y) in layout.boxes.items())


def test_a_notebooks_picture_has_each_use_and_each_correction():
    wrong = claim("wrong", "far", erratum=Erratum([], Severity.SLIP, "right", []))
    drawing = graph.of_claims([claim("lone"), claim("right", "far"), wrong])
    assert arrows(drawing) == {("far", "right", "uses"), ("far", "wrong", "uses"), ("right", "wrong", "corrects")}
    assert drawing.alone == ["lone"]


@given(pairs)
def test_the_notebooks_picture_keeps_what_depends_on_what_even_with_cycles(pairs):
    def closure(edges):
        edges = set(edges)
        while more := {(a, d) for a, b in edges for c, d in edges if b == c} - edges:
            edges |= more
        return {(a, b) for a, b in edges if a != b}

    uses = {(str(a % 7), str(b % 7)) for a, b in sorted(pairs)[:12]}
    notebooks = [[claim(n), claim(f"top{n}", *(a for a, b in uses if b == n))] for n in map(str, range(7))]
    drawn = arrows(graph.of_notebooks(notebooks))
    shown = {(a, b) for a, b, kind in drawn if kind != "back"} | {(b, a) for a, b, kind in drawn if kind != "uses"}
    assert shown <= uses
    assert closure(shown) == closure(uses)


def test_an_arrow_that_a_path_implies_is_left_out():
    drawing = graph.of_notebooks([[claim("a")], [claim("b", "a")], [claim("c", "a", "b")]])
    assert arrows(drawing) == {("0", "1", "uses"), ("1", "2", "uses")}
