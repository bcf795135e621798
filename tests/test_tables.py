"""Tables as people and spreadsheets save them."""

import numpy as np
import pytest

from uncrease.cli import tables
from uncrease.cli.files import read_data
from uncrease.cli.main import build_parser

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
        ("\n\n" + CLEAN.replace(",30", ""), "line 5, column 'y': the cell is empty"),
        (CLEAN.replace("30", '"1,03.5"'), "'1,03.5' is not a number"),
        (CLEAN + ",5.75,28\n", "line 5 looks like a row of totals"),
        (CLEAN.replace("\n", "\nAverage,1,2\n", 1), "line 2 looks like a row of totals"),
        ('id,x,y\n"a,1,2\nb,3,4\n"c,5,6\nd,7,8\n', "line 2 has a quote that is not closed"),
        ("country,2019,2020,2021\nPeru,4,9,3\nChad,7,1,2\n", "could be column names or data"),
        ("4000,3998.1,3995\n" + "0.1,0.3,0.2\n0.4,0.2,0.1\n" * 3, "could be column names or data"),
        (CLEAN.replace("30", '"1,030"'), "'1,030' is not a number with the decimal mark '.'"),
        (CLEAN + "id,x,y\n", "line 5, column 'x'"),
        (CLEAN + "Total,5.75,28\n", "line 5 looks like a row of totals"),
        (CLEAN.replace("\n", "\n,cm,kg\n", 1), "line 2, column 'x': 'cm'"),
        ("1.5,\n2,3\n4,5\n", "line 1, column '2': the cell is empty"),
        ("1.5,?\n2,3\n4,5\n", "line 1, column '2': '\\?'"),
        ("x,kind\n1,a\n2,b\n", "pass --id 'kind'"),
        ("price,y\n$5,1\n$6,2\n", "'\\$5' is not a number"),
        ("x;y\n1,234;5\n2,345;6\n", "1,234 could have a decimal mark or a thousands separator"),
        ("x;y\n1.234;5\n2.345;6\n", "pass --decimal"),
        ("0,1\n0.5,2\n1.5,3\n", "could be column names or data"),
        ("x\n1,5\n2,25\n3,5\n", "could be column names or data"),
        ("x,y\n", "no rows of numbers"),
        ("\n,\n", "it is empty"),
        ("", "it is empty"),
        ('x,y\n1,"2\n3,4\n', "EOF inside string"),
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


def test_long_tables_are_checked_to_their_end(read, monkeypatch):
    monkeypatch.setattr(tables, "CHUNK_CELLS", 90)
    text = "x,y,\n" + "".join(f"{i},{i / 8},\n" for i in range(1500))
    assert read(text).features["y"].tolist() == (np.arange(1500) / 8).tolist()
    with pytest.raises(ValueError, match="line 1502 has a stray cell in column 3"):
        read(text + "1,2,3\n")
    for padding in range(30):  # wherever it falls in a chunk
        with pytest.raises(ValueError, match=f"line {1502 + padding}"):
            read(text + "1,2,\n" * padding + "1,2,,4,5\n")


def test_text_is_written_as_text(tmp_path):
    ids = np.array(["007", "=1+1", "@x", "-5", 'a,"b"'], object)
    with (tmp_path / "out.csv").open("wb") as file:
        tables.write_table(file, [("+id", ids), ("v", np.full(5, -0.1))], ",")
    lines = (tmp_path / "out.csv").read_text().splitlines()
    assert lines == ["'+id,v", "007,-0.1", "'=1+1,-0.1", "'@x,-0.1", "-5,-0.1", '"a,""b""",-0.1']
