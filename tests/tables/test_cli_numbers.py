"""Tables as people and spreadsheets save them."""

import csv

import numpy as np
import pytest

from uncrease.cli.files import read_data
from uncrease.cli.main import build_parser
from uncrease.cli.writing import write_table

CLEAN = "id,x,y\n007,1.5,-2\nb 2,0.25,30\nc,4,0.001\n"
VALUES = [[1.5, -2], [0.25, 30], [4, 0.001]]


@pytest.fixture
def read(tmp_path):
    def read(text, *options, encoding="utf-8"):
        path = tmp_path / "table.CSV"
        path.write_bytes(text.encode(encoding))
        return read_data(build_parser().parse_args(["verify", str(path), *options]))

    return read


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " | "),
        CLEAN.replace(",", ";").replace(".", ","),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Run 7, morning\n\nExported 2026\n" + CLEAN,
        "Results,,\n,,\n" + CLEAN,
        "\n" + CLEAN.replace("\n", "\n,,\n\n"),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.upper().replace("B 2", "b 2").replace("C", "c"),
        CLEAN.replace("id", "Sample_ID").rstrip(),
        CLEAN.replace("id", ""),
        CLEAN.replace("x,y", "2019,2020"),
        CLEAN.replace("-2", "−2").replace("0.001", "1E-3").replace("30", "+30."),
        '"id","x","y"\n"007","1,5","-2"\n"b 2","0,25","30"\n"c","4","0,001"\n',
    ],
)
def test_every_form_gives_the_clean_result(read, text):
    data = read(text)
    assert np.asarray(data.features).tolist() == VALUES
    assert [values.tolist() for _, values in data.carried] == [["007", "b 2", "c"]]


@pytest.mark.parametrize(
    "text",
    [
        "1.5,-2\n0.25,30\n4,0.001\n",
        " 1.5  -2\n 0.25 30\n 4 0.001\n",
        "# my own data\n1.5 -2\n0.25 30\n4 0.001\n",
        '% a "note\n%, and, more\n1.5,-2\n# 7,8\n0.25,30\n4,0.001\n# end\n',
        "%a,%b\n1.5,-2\n0.25,30\n4,0.001\n",
        "id,x,y\n#1,1.5,-2\n# a note\n#2,0.25,30\n#3,4,0.001\n",
        "state,x,y\ngood,1.5,-2\naverage,0.25,30\npoor,4,0.001\n",
        "x,y,name\n1.5,-2,a\n0.25,30,b\n4,0.001,\n",
        "x,y,name\n1.5,-2,a\n0.25,30\n4,0.001,c,\n",
        'name, x, y\n "a, b", 1.5, -2\nc, "0.25", 30\nd, 4, 0.001\n',
        "# x y\n1.5 -2\n0.25 30\n4 0.001\n",
        '"x" "y"\n"1" 1.5 -2\n"2" 0.25 30\n"3" 4 0.001\n',
        "code,x,y\n010,1.5,-2\n200,0.25,30\n003,4,0.001\n",
        "SAMPLEID,x,y\n5,1.5,-2\n6,0.25,30\n7,4,0.001\n",
        "protein,x,y\nsp|P1|X,1.5,-2\nsp|P2|X,0.25,30\nsp|P3|X,4,0.001\n",
        "# x,y\n1.5,-2\n0.25,30\n4,0.001\n",
        ",0,1\n0,1.5,-2\n1,0.25,30\n2,4,0.001\n",
        "ann,1.5,-2\nbo,0.25,30\ncy,4,0.001\n",
    ],
)
def test_tables_without_a_plain_header(read, text):
    assert np.asarray(read(text).features).tolist() == VALUES


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("30", "n/a"), "line 3, column 'y': 'n/a' is not a number"),
        (CLEAN.replace("30", "nan"), "line 3, column 'y': 'nan' is not a number"),
        (CLEAN.replace("30", "1e999"), "line 3, column 'y': '1e999'"),
        ("\n\n" + CLEAN.replace(",30", ","), "line 5, column 'y': the cell is empty"),
        (CLEAN.replace(",30", ""), "line 3 ends after 2 of 3 cells"),
        (CLEAN.replace("007", '"two\nlines"').replace("30", "x"), "line 4, column 'y'"),
        ("x,y\n" + "1,2\n" * 1500 + "3,4\0\n", "line 1502 holds a NUL"),
        ("gene,0,6,24\na,7,1,30\nb,2,9,5\n", "could be column names or data"),
        (
            "400,550,500,700\n" + "0.1,0.3,0.2,0.4\n0.4,0.2,0.1,0.3\n",
            "could be column names or data",
        ),
        ("ID,1.5,2\nb,0.25,3\nc,4,1\n", "could be column names or data"),
        ("sample,3,2\nb,5,3\nc,4,1\n", "could be column names or data"),
        ("a,,\nb,0.25,3\nc,4,1\n", "could be column names or data"),
        (CLEAN.replace("30", '"1,03.5"'), "'1,03.5' is not a number"),
        (CLEAN + ",5.75,28\n", "line 5 looks like a row of totals"),
        (CLEAN.replace("\n", "\nAverage,1.92,9.33\n", 1), "line 2 looks like a row of totals"),
        ('id,x,y\n"a,1,2\nb,3,4\nc",5,6\nd,7,8\n', "line 2 has a quote that is not closed"),
        ("country,2019,2020,2021\nPeru,4,9,3\nChad,7,1,2\n", "could be column names or data"),
        ("4000,3998.1,3995\n" + "0.1,0.3,0.2\n0.4,0.2,0.1\n" * 3, "could be column names or data"),
        (CLEAN + "id,x,y\n", "line 5, column 'x'"),
        (CLEAN + "Total,5.75,28\n", "line 5 looks like a row of totals"),
        (CLEAN.replace("\n", "\n,cm,kg\n", 1), "--header-rows 2"),
        ("1.5,\n2,3\n4,5\n", "line 1, column '2': the cell is empty"),
        ("1.5,?\n2,3\n4,5\n", "line 1, column '2': '\\?'"),
        ("x;y\n1,234;5\n2,345;6\n", "1,234 could have a decimal mark or a thousands separator"),
        ("x;y\n1.234;5\n2.345;6\n", "pass --decimal"),
        ("0,1\n0.5,2\n1.5,3\n", "could be column names or data"),
        ("x\n1,5\n2,25\n3,5\n", "could be column names or data"),
        ("x,kind\n" + "1,a\n2,b\n" * 3, "pass --id 'kind'"),
        ("x,y\n", "no rows below it"),
        ("\n,\n", "it is empty"),
        ("", "it is empty"),
        ('x,y\n1,"2\n3,4\n', "line 2, column 'y'"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_named(read, text, message):
    with pytest.raises(ValueError, match=message):
        read(text)


@pytest.mark.parametrize(
    "row", ["1,400.25;2,000", "1.400,25;2.000", "1\xa0400,25;2\xa0000", "1'400.25;2000"]
)
def test_grouped_digits_that_allow_one_reading(read, row):
    assert np.asarray(read(f"x;y\n{row}\n").features).tolist() == [[1400.25, 2000]]


def test_options_settle_what_is_ambiguous(read):
    def values(*arguments, **options):
        return np.asarray(read(*arguments, **options).features).tolist()

    assert values("x;y\n1,234;5\n", "--decimal", ",") == [[1.234, 5]]
    assert values("0,1\n0.5,2\n", "--header", "yes") == [[0.5, 2]]
    assert values("0,1\n0.5,2\n", "--header", "no") == [[0, 1], [0.5, 2]]
    assert values("x\n1,5\n2,25\n", "--sep", ";") == [[1.5], [2.25]]
    assert values("x,y,z\n1,a,3\n", "--id", "Y", "--id", "3") == [[1]]
    assert values(CLEAN, "--encoding", "utf-16", encoding="utf-16") == VALUES
    with pytest.raises(ValueError, match="pass --encoding"):
        read(CLEAN, encoding="utf-16")


def test_text_is_written_as_text(tmp_path):
    ids = np.array(["007", "=1+1", "@x", "-5", 'a,"b"'], object)
    with (tmp_path / "out.csv").open("wb") as file:
        write_table(file, [("+id", ids), ("v", np.full(5, -0.1))], ",")
    lines = (tmp_path / "out.csv").read_text().splitlines()
    assert lines == ["'+id,v", "007,-0.1", "'=1+1,-0.1", "'@x,-0.1", "-5,-0.1", '"a,""b""",-0.1']


def test_a_comment_with_two_words_takes_no_column_of_three(read):
    data = read("# my data\n1.5 2 3\n4 7.5 6\n")
    assert (data.features.tolist(), data.carried) == ([[1.5, 2, 3], [4, 7.5, 6]], [])


def test_without_a_header_a_row_with_gaps_is_no_title(read):
    with pytest.raises(ValueError, match="line 1, column '2': the cell is empty"):
        read("a,,\nb,1,2\nc,3,4\n", "--header", "no")


def test_every_digit_is_kept(read):
    X = np.random.default_rng(0).normal(size=(2000, 3)) * 10.0 ** np.array([-300, 0, 300])
    text = "x;y;z\n" + "".join(";".join(map(repr, row)) + "\n" for row in X.tolist())
    for spelt in (text, text.replace(".", ",")):
        assert (np.asarray(read(spelt).features) == X).all()


def test_quotes_and_carriage_returns_in_ids_go_through(read, tmp_path):
    data = read('id\tx\n"Big" apple\t1\n"a\rb"\t2\n5" nail\t3\n"c ""d"""\t4\n')
    with (tmp_path / "out.tsv").open("wb") as file:
        write_table(file, data.carried, "\t")
    with (tmp_path / "out.tsv").open(newline="") as file:
        ids = [cell for [cell] in csv.reader(file, delimiter="\t")]
    assert ids == ["id", '"Big" apple', "a\rb", '5" nail', 'c "d"']


@pytest.mark.parametrize(
    ("header", "first"), [("# x,y", "x"), ("#x,400", "x"), ("% fat,y", "% fat")]
)
def test_a_header_that_looks_like_a_comment_takes_no_row(read, header, first):
    frame = read(f"{header}\n1.5,-2\n0.25,30\n4,0.001\n", "--header", "yes").features
    assert (frame.columns[0], frame.to_numpy().tolist()) == (first, VALUES)


@pytest.mark.parametrize("ids", [("1", "2", "#3"), ("", "", "#ff0000")])
def test_an_id_with_a_hash_is_no_comment(read, ids):
    text = "id,x,y\n{},1.5,-2\n{},0.25,30\n{},4,0.001\n".format(*ids)
    assert read(text).features.to_numpy().tolist() == VALUES
