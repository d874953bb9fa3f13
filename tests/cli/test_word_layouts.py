"""No table of words loses its counts: it gives the clean file's histogram, or stops with an option that then does."""

from pathlib import Path

import pandas as pd
import pytest

CASES = Path(__file__).parents[1] / "fixtures" / "layouts"
COUNTS = pd.read_csv(CASES / "words_clean.csv", dtype={"word": str}).set_index("word")["count"].to_dict()


def lines(form, counts=COUNTS):
    rows = enumerate(counts.items(), 1)
    return "".join(form.format(w=w, n=n, i=i, bits=",".join(w), a=n // 2, b=n - n // 2) + "\n" for i, (w, n) in rows)


EACH = [word for word, count in COUNTS.items() for _ in range(count)]
LAYOUTS = {
    "words_obs.csv": (None, "--count 5"),
    "words_headed.txt": (None, "--count 2"),
    "words_repeated_noheader.txt": (None, "--count 2"),
    "words_mark.inp": (None, ""),
    "MARK with labels": ("/* two\n0101 5;\nlines */\nglabel(1)=All;\n" + lines("/* no. {i} */ {w}\t{n} ; /* x */"), ""),
    "MARK with losses": (lines("{w} {a};\n{w} -{b};"), ""),
    "MARK with two groups": (lines("{w} {a} {b} -0.25;"), "--count 2:3"),
    "units": ("a,b,c,d,Obs\n-,-,-,-,-\n" + lines("{bits},{n}"), "--count 5"),
    "remarks": ("word,count,Remarks\n" + lines("{w},{n},seen"), ""),
    "RMark": ("ch,freq,sex\n" + lines("{w},{n},F"), "--count 2"),
    "R's table": ('"","Var1","Freq"\n' + lines('"{i}","{w}",{n}'), ""),
    "uniq -c": (lines("{n:7} {w}"), "--count 1"),
    "padded counts": (lines("{w} {n:03}"), "--count 2"),
    "an unknown heading": ("Muster;Anzahl\n" + lines("{w};{n}"), "--count 2"),
    "a heading like that of row numbers": ("pattern,Number\n" + lines("{w},{n}"), "--count 2"),
    "counts with exponents": ("word,count\n" + lines("{w},{n:.3E}"), ""),
    "bits and counts": (lines("{bits},{n}").replace(",", " "), "--count 5"),
    "counts and bits": ("Personen,a,b,c,d\n" + lines("{n},{bits}"), "--count 1"),
    "counts that are mostly 1": (
        "a,b,c,d,k\n" + "".join(f"{','.join(w)},1\n" for w in EACH[2:]) + "0,0,1,0,2\n",
        "--count 5",
    ),
    "counts of two groups": ("word,men,women\n" + lines("{w},{a},{b}"), "--count 2,3"),
    "an age": ("age,word\n" + "".join(f"{20 + i % 7},{w}\n" for i, w in enumerate(EACH)), "--count none"),
    "rising identifiers": ("".join(f"{1000 + 3 * i},{w}\n" for i, w in enumerate(EACH)), ""),
    "a flag": ("word,won\n" + "".join(f"{w},{i % 2}\n" for i, w in enumerate(EACH)), ""),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_layout_gives_the_clean_result_once_its_question_is_answered(binseq, name):
    content, answer = LAYOUTS[name]
    path = CASES / name if content is None else Path("in.txt")
    if content:
        path.write_text(content)
    if answer:
        outcome = binseq("density", path)
        assert outcome.status == 2
        assert answer in outcome.err
    expected = binseq("density", CASES / "words_clean.csv", "--depth", 4, "-o", "-").out
    outcome = binseq("density", path, "--depth", 4, "-o", "-", *answer.split())
    assert (outcome.status, outcome.out) == (0, expected), outcome.err


def test_naming_the_words_does_not_drop_their_counts(binseq):
    assert "--count 5" in binseq("density", CASES / "words_obs.csv", "--column", "Item1:Item4").err
    assert "88 word(s)" in binseq("density", CASES / "words_clean.csv", "--column", "word").out


def test_shares_are_not_dropped_but_running_numbers_are(binseq):
    Path("in.txt").write_text("Muster,Anteil\n" + lines("{w},{n:.3f}", {word: n / 88 for word, n in COUNTS.items()}))
    assert "in the column 'Anteil'" in binseq("density", "in.txt").err
    Path("in.txt").write_text(lines("201{i},{w}"))
    assert "8 word(s)" in binseq("density", "in.txt").out


def test_counts_that_begin_with_many_ones_are_not_dropped(binseq):
    Path("in.txt").write_text(lines("{n} {w}", {f"{i:09b}": 1 + i // 300 for i in range(400)}))
    assert "--count 1" in binseq("density", "in.txt").err
