"""Words as people and spreadsheets save them give the clean words, or a message that names the cause."""

import io
import re

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from binseq_sym.data import SEATTLE, seattle_wet_days
from binseq_sym.data.words import read_words

WORDS = ["0010", "1101", "00", "011", "1", "0000", "1011", "0110", "100", "0101", "1111", "001"]
EVEN = [word for word in WORDS if len(word) == 4]
LONG = [f"{7**power % 2**24:024b}" for power in range(20, 40)]


def lines(form="{w}", words=WORDS):
    return "".join(
        form.format(w=w, i=i, bits=",".join(w), cells=",".join([*w, "", "", ""][:4])) + "\n"
        for i, w in enumerate(words, 1)
    )


def frame(words=WORDS):
    return pd.DataFrame([dict(enumerate(map(int, word))) for word in words])


def saved(array, **options):
    np.savetxt(text := io.StringIO(), array, **options)
    return text.getvalue()


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        (tmp_path / "words.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_words(tmp_path / "words.csv", **options)

    return read


def strings(sample):
    return sample.words.strings().tolist()


SAME = {
    "lines": lines(),
    "Windows": "\ufeff" + lines("{w}\r"),
    "UTF-16": lines().encode("utf-16"),
    "empty rows": "\n" + lines(" {w}\t\n"),
    "titles": "Wet days, in Seattle\nRun 1 of 10\n\nword\n" + lines(),
    "title that is a heading": "Words\n\ncode\n" + lines(),
    "comments": "# 0101\n" + lines("{w}\n# a remark, 11"),
    "fence": f"```\n{lines()}```\n",
    "quoted": lines('"{w}"'),
    "kept as text": lines('="{w}"'),
    "apostrophes": lines("'{w}"),
    "brackets": lines("[{w}]"),
    "Python": lines("0b{w}"),
    "full width": lines().translate({48: 0xFF10, 49: 0xFF11}),
    "last comma": lines("{w},"),
    "numbered": lines("{i} {w}"),
    "column": "id;code;note\n" + lines("{i};{w};a, b"),
    "column beside a flag": "flag\tcode\n" + lines("1\t{w}"),
    "column beside a binary id": "id,code\n" + lines("10,{w}"),
    "named column beside another": "mask,Sequence\n" + lines("10,{w}"),
    "column with a rare note": "code,note\n" + lines().replace("011\n", "011,seen\n"),
    "column with a gap": "month,word\n2011-12,NA\n" + lines("2012-{i},{w}"),
    "column twice headed": ("id,word\n" + lines("{i},{w}")).replace("\n5,", "\nid,word\n5,"),
    "pandas column": pd.Series(WORDS).to_csv(),
    "cells": lines("{cells}"),
    "ragged cells": lines("{bits}"),
    "spaced cells": lines("{bits}").replace(",", " "),
    "tabbed cells": lines("{cells}").replace(",", "\t"),
    "titled cells": "Tosses,,,\n,,,\na,b,c,d\n" + lines("{cells}"),
    "group over cells": "Bits\nb1,b2,b3,b4\n" + lines("{cells}"),
    "numbered cells": "1,2,3,4\n" + lines("{cells}"),
    "labelled cells": "name,day 1,day 2,day 3,day 4,note\n" + lines("Max,{cells},fine") + "Total,1,0,1,1,\n",
    "cells beside a label": "label,a,b,c,d\n" + lines("1,{cells}"),
    "pandas cells": frame().to_csv(),
    "pandas cells, no index": frame().to_csv(index=False),
    "R cells": frame().add_prefix("V").to_csv(na_rep="NA", float_format="%d"),
    "shuffled cells": frame().add_prefix("b").iloc[:, [0, 3, 1, 2]].to_csv(index=False),
    "truth values": lines("{cells}").replace("0", "FALSE").replace("1", "TRUE"),
    "printed lists": lines("[{bits}]").replace(",", ", "),
    "printed arrays": lines("[{bits}]").replace(",", " "),
    "comment in a table": "month,word\n" + lines("2012-{i},{w}\n# was,11"),
    "details over a header": "Source,NOAA\nYear,2012\nRuns,12\nid,code\n" + lines("{i},{w}"),
    "bytes": lines("b'{w}'"),
    "column of lists": pd.DataFrame({"w": [list(map(int, word)) for word in WORDS]}).to_csv(),
    "column of arrays": pd.DataFrame({"w": [np.array(list(map(int, word))) for word in WORDS]}).to_csv(),
    "column beside a size": "word,n\n" + "".join(f"{word},{len(word)}\n" for word in WORDS),
    "numpy": saved(frame()),
}


@pytest.mark.parametrize("name", SAME)
def test_a_way_of_saving_gives_the_clean_words(read, name):
    assert strings(read(SAME[name])) == WORDS


REFUSED = {
    "line 1: '2' in '0120' is not a bit": "0120\n" + lines(),
    "line 1: 'x' in '01x0' is not a bit": "01x0\n" + lines(),
    "line 2: 'a' in 'abc' is not a bit": "word\nabc\n" + lines(),
    "line 2: 'y' in 'yes' is not a bit": "month,code\n2011-12,yes\n" + lines("2012-{i},{w}"),
    "line 2: 'H' in 'HTH' is not a bit": "month,sequence\n2011-12,HTH\n",
    "line 14: 'O' in '1O1'": "\n" + lines() + "1O1\n",
    "line 13: ' ' in '01 10'": lines() + "01 10\n",
    "line 13: ',' is not a bit": lines() + "01,10\n",
    "line 13: ';' is not a bit": lines() + "01;10\n",
    "line 1201: '2' is not a bit": lines() * 100 + "2\n",
    "line 2: 'x' in '01x1'": "0101\n01x1\n0121\n",
    "line 13: '2' is not a bit": lines("{cells}") + "0,2,1,1\n",
    "line 13: 'x' is not a bit": lines("{bits}") + "0,1,1,1,x\n",
    "line 1: '2' is not a bit": lines("2,{cells}"),
    "line 2: 'n' in 'no' is not a bit": "b1,b2,b3\n" + "0,1,no\n" * 3,
    "line 13: '11' is several bits in one cell": lines("{cells}") + "0,11,1,1\n",
    "line 13: bit 2 is missing": lines("{cells}") + "0,,1,1\n",
    "line 2: 'n' is not a bit": "a,y,n\nb,y,n\n",
    "line 13: a spreadsheet has rounded a word to '1E+10'": lines() + "1E+10\n",
    "line 2: a spreadsheet has rounded": "flag,code\n" + "1,1.01101E+19\n" * 3,
    "Give --pad 4 to restore them": lines(words=[str(int(word)) for word in EVEN * 2]),
    "every word is 0 after 15 digits": lines(words=[("1" + word)[:15] + "0" * 9 for word in LONG]),
    "words in the columns 'a', 'b'": "a,b\n" + lines("{w},{w}"),
    "words in the columns '1', '2'": lines("{w} {w}", EVEN),
    "bits in 'sex', beside the numbered columns": "sex,q1,q2,q3,q4\n" + lines("1,{cells}"),
    "--column b3:b0 or --column b0:b3": "b3,b2,b1,b0\n" + lines("{cells}"),
    "Give --count 3 if it counts": "month,word,count\n" + lines("2012-{i},{w},{i}"),
    "Give --count 2 if it counts": "word,count\n" + "".join(f"{word},{word.count('1')}\n" for word in WORDS),
    "column 'n'. Give --count": "word,n\n" + lines("{w},{i}"),
    "line 3: the count '0.5' is not a whole number": "word,freq\n00,3\n01,0.5\n",
    "add up to 99,000,000,003": "word,count\n00,3\n01,99000000000\n",
    "line 2: 'a' in 'abc'": "Ann,0101\nBob,abc\n" + lines("Max,{w}"),
    "line 1: '2' in '0120'": "Ann,0120\n" + lines("Max,{w}"),
    "add up to 0": "word,count\n10,0\n01,0\n",
    "line 14: the row has 2 cells, and most have 3": "id,word,won\n" + lines("{i},{w},1") + "13,1\n",
    "line 1: '.' in '0.5'": "0.5\n" + lines(),
    "line 1: 'a' in '0abc'": "0abc\n" + lines(),
    "line 1: '.' in '0.'": lines("{bits}.", EVEN),
    "line 1: 'w' in 'w1:0'": lines("w{i}:{bits}", EVEN),
    "line 14: bit 1 is missing": "name,a,b,c,d,note\n" + lines("x,{cells},fine") + "x,,1,0,1,1\n",
    "line 2: ' ' in '0010 2 male'": "H: id sex\n0010\xa02\xa0male\n" + lines("{w} {i} male"),
    "no words": "month,sequence\n",
    "is empty": "",
    "line 1: a cell of over": "01" * 10**5,
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_faulty_or_ambiguous_file_is_refused_with_its_cause(read, cause):
    with pytest.raises(ValueError, match=re.escape(cause)):
        read(REFUSED[cause])


def test_options_settle_what_the_file_cannot(read):
    assert strings(read("a,b\n" + lines("11,{w}"), column="B")) == WORDS
    assert strings(read(lines("11,{w}"), column="2")) == WORDS
    assert strings(read("word,count\n" + lines("{w},{i}"), count="none")) == WORDS
    assert strings(read("sex,q1,q2,q3,q4\n" + lines("1,{cells}"), column="q1:q4")) == WORDS
    assert strings(read("b3,b2,b1,b0\n" + lines("{cells}", EVEN), column="b0:b3")) == [word[::-1] for word in EVEN]
    eaten = [str(int(word)) for word in EVEN * 2]
    assert strings(read(lines(words=eaten), pad=4)) == EVEN * 2
    assert strings(read(lines(words=eaten), pad=0)) == eaten
    with pytest.raises(ValueError, match="line 2: the word has more than the 3 bits"):
        read(lines(words=eaten), pad=3)
    with pytest.raises(ValueError, match=r"no one column 'c'\. Its headings are: 'a', 'b'"):
        read("a,b\n" + lines("11,{w}"), column="c")


@pytest.mark.parametrize(
    ("content", "note"),
    [
        ("10\n1101\n", "dropped leading zeros"),
        (pd.Series(EVEN[:4]).to_csv(index=False), "pandas writes as a heading"),
        (pd.Series(EVEN * 2).to_csv(index=False), "heading that pandas writes"),
        ("0,1\n1,1\n0,0\n", "header that pandas writes"),
        ("0\n010\n11\n0110\n", "is read as a word"),
        (SAME["column with a gap"], "1 row(s) with no word"),
    ],
)
def test_a_doubt_is_noted(read, content, note):
    assert [note in text for text in read(content).notes] == [True]


def test_headings_that_are_numbers(read):
    column = pd.Series(EVEN * 2).to_csv(index=False)
    assert strings(read(column)) == EVEN * 2
    assert strings(read(column, pad=0)) == ["0", *EVEN * 2]
    assert strings(read("1,2\n0,1\n1,1\n0,0\n")) == ["01", "11", "00"]


def test_words_that_all_begin_with_1_are_refused_only_if_their_lengths_fall_off(read):
    bits = ["".join(map(str, row)) for row in np.random.default_rng(0).integers(0, 2, (200, 12))]
    genuine = ["1" + word[: 4 + i % 6] for i, word in enumerate(bits)]
    sample = read(lines(words=genuine))
    assert (strings(sample), "--pad 10" in sample.notes[0]) == (genuine, True)
    with pytest.raises(ValueError, match="--pad 12"):
        read(lines(words=[str(int(word)) for word in bits]))


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("word,count\n00,3\n\n01,0\n11,1\n10,10\n", {}),
        (",code,Frequency\n0,00,3.0\n1,01,0.0\n2,11,1.0\n3,10,10.0\n", {}),
        ("a,b,count\n0,0,3\n1,1,1\n1,0,10\n", {}),
        ("      3 00\n      1 11\n     10 10\n", {"count": "1"}),
        ("city,word,n\nA,00,2\nB,00,1\nA,11,1\nB,10,10\n", {"count": "n", "column": "word"}),
    ],
)
def test_a_table_of_frequencies(read, content, options):
    assert strings(read(content, **options)) == ["00"] * 3 + ["11"] + ["10"] * 10


def test_long_words_may_come_after_the_rows_that_show_the_layout(read, monkeypatch):
    monkeypatch.setattr("binseq_sym.data.reading.table.BLOCK", 1)
    words = WORDS * 50 + ["01" * 50]
    assert strings(read(lines("{bits}", words))) == strings(read(lines(words=words))) == words


def test_workbooks(tmp_path):
    def read(values, form="General", sheets=1, **options):
        book = openpyxl.Workbook()
        for _ in range(sheets):
            page = book.create_sheet()
            for row, value in enumerate(["my words", *values], 1):
                page.cell(row, 1, value).number_format = form
        book.save(tmp_path / "book.xlsx")
        return strings(read_words(tmp_path / "book.xlsx", **options))

    assert read(WORDS) == read(WORDS, sheets=2, sheet="Sheet2") == WORDS
    assert read(map(int, EVEN), "0000") == EVEN
    for values, sheets, cause in [
        (map(int, EVEN * 2), 1, "--pad 4"),
        (map(float, LONG), 1, "row 2: a spreadsheet has rounded"),
        (WORDS, 2, "--sheet"),
    ]:
        with pytest.raises(ValueError, match=cause):
            read(values, sheets=sheets)
    frame().to_excel(tmp_path / "cells.xlsx")
    assert strings(read_words(tmp_path / "cells.xlsx")) == WORDS


@pytest.mark.parametrize("limit", ["MAX_WORDS", "MAX_BITS"])
def test_limits(read, monkeypatch, limit):
    monkeypatch.setattr(f"binseq_sym.data.words.{limit}", 8)
    with pytest.raises(ValueError, match="limit"):
        read(lines())


FORMS = ["{w}", "w{i}x,{w}", "{bits}", "row {i},{bits}"]


@given(st.lists(st.text("01", min_size=1, max_size=70), min_size=1, max_size=9), st.sampled_from(FORMS))
def test_any_words_survive_any_layout(tmp_path_factory, words, form):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_text(lines(form, words))
    assert strings(read_words(path, pad=0)) == words


@given(st.integers(0, len(EVEN) - 1), st.integers(0, 3), st.sampled_from("2x?-.lO"), st.sampled_from(FORMS))
def test_a_wrong_symbol_anywhere_is_named_with_its_line(tmp_path_factory, i, j, symbol, form):
    path = tmp_path_factory.getbasetemp() / "slip.csv"
    path.write_text(lines(form, [*EVEN[:i], EVEN[i][:j] + symbol + EVEN[i][j + 1 :], *EVEN[i + 1 :]]))
    with pytest.raises(ValueError, match=re.escape(f"line {i + 1}: '{symbol}'")):
        read_words(path)


def test_seattle():
    months = seattle_wet_days()
    assert [len(word) for word in months.values()] == [pd.Period(month).days_in_month for month in months]
    assert strings(read_words(SEATTLE)) == list(months.values())
