"""Delimited text as people and programs save it."""

import bz2
import gzip
import lzma

import pytest

from uncrease._tables.read import ReadOptions, read_file, splitting

CLEAN = "id,x,y\n007,1.5,-2\nb 2,0.25,30\nc,4,0.001\n"
NUMBERS = [["1.5", "0.25", "4"], ["-2", "30", "0.001"]]
PEOPLE = "".join(f"p{i},{170 + i},{60.5 + i},{'ab'[i % 2]}\n" for i in range(12))
NAMES = "id,height,weight,group\n"
ANSWERS = "Agree,No\nDisagree,Yes\nAgree,Yes\n" * 4


@pytest.fixture
def read(tmp_path):
    def read(text, saved_as="utf-8", **options):
        path = tmp_path / "table.CSV"
        path.write_bytes(text.encode(saved_as))
        return read_file(path, ReadOptions(**options))

    return read


def columns(file):
    return [[(cell or "").strip() for cell in file.columns[at].to_pylist()] for at in file.used]


def names(file):
    return [file.names[at] for at in file.used]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " | "),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Run 7, morning\n\nExported 2026\n" + CLEAN,
        "Results,,\n,,\n" + CLEAN,
        "# one, two, three\n" + CLEAN,
        "\n" + CLEAN.replace("\n", "\n,,\n\n"),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("id", "Sample_ID").rstrip(),
        CLEAN.replace("id", ""),
        CLEAN.replace("x,y", "2019,2020"),
        CLEAN.replace("id,x,y", "runner,1st,2nd"),
    ],
)
def test_every_form_gives_the_clean_result(read, text):
    assert columns(read(text)) == [["007", "b 2", "c"], *NUMBERS]


@pytest.mark.parametrize(
    "text", ["id;x;y\na;1,5;2\nb;0,25;3\n", '"id","x","y"\n"a","1,5","2"\n"b","0,25","3"\n']
)
def test_decimal_commas_stay_in_their_cells(read, text):
    assert columns(read(text))[1] == ["1,5", "0,25"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1.5,-2\n0.25,30\n4,0.001\n", ","),
        (" 1.5  -2\n 0.25 30\n 4 0.001\n", ","),
        ("# my own data\n1.5 -2\n0.25 30\n4 0.001\n", ","),
        ('% a "note\n%, and, more\n1.5,-2\n# 7,8\n0.25,30\n4,0.001\n# end\n', ","),
        ("%a,%b\n1.5,-2\n0.25,30\n4,0.001\n", "%a,%b"),
        ("id,x,y\n#1,1.5,-2\n# a note\n#2,0.25,30\n#3,4,0.001\n", "id,x,y"),
        ("id,x,y\n1,1.5,-2\n2,0.25,30\n#3,4,0.001\n", "id,x,y"),
        ("id,x,y\n,1.5,-2\n,0.25,30\n#ff0000,4,0.001\n", "id,x,y"),
        ("id,x,y,note\n#1,1.5,-2\n#2,0.25,30,late\n#3,4,0.001\n", "id,x,y,note"),
        ("x,y,name\n1.5,-2,a\n0.25,30\n4,0.001,c,\n", "x,y,name"),
        ('name, x, y\n "a, b", 1.5, -2\nc, "0.25", 30\nd, 4, 0.001\n', "name,x,y"),
        ("# x y\n1.5 -2\n0.25 30\n4 0.001\n", "x,y"),
        ("# x,y\n1.5,-2\n0.25,30\n4,0.001\n", "x,y"),
        ('"x" "y"\n"1" 1.5 -2\n"2" 0.25 30\n"3" 4 0.001\n', ",x,y"),
        ("protein,x,y\nsp|P1|X,1.5,-2\nsp|P2|X,0.25,30\nsp|P3|X,4,0.001\n", "protein,x,y"),
        (",0,1\n0,1.5,-2\n1,0.25,30\n2,4,0.001\n", ",0,1"),
        ("ann,1.5,-2\nbo,0.25,30\ncy,4,0.001\n", ",,"),
        ("x,y,\n1.5,-2,a\n0.25,30,b\n4,0.001,c\n", "x,y,"),
    ],
)
def test_tables_without_a_plain_header(read, text, expected):
    file = read(text)
    assert names(file) == expected.split(",")
    assert [column for column in columns(file) if column in NUMBERS] == NUMBERS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace(",30", ""), "line 3 ends after 2 of 3 cells$"),
        (CLEAN.replace("007", '"two\nlines"').replace(",30", ""), "line 4 ends after 2"),
        (CLEAN[:-7], "line 4 ends after 2 of 3 cells; pass --skip-footer 1"),
        (CLEAN.replace("30", "30,5"), "line 3 has a stray cell in column 4"),
        ("x,y\n" + "1,2\n" * 1500 + "3,4\0\n", "line 1502 holds a NUL"),
        ("gene,0,6,24\na,7,1,30\nb,2,9,5\n", "--header yes or --header no"),
        ("400,550,500,700\n0.1,0.3,0.2,0.4\n0.4,0.2,0.1,0.3\n", "could be column names or data"),
        ("ID,1.5,2\nb,0.25,3\nc,4,1\n", "could be column names or data"),
        ("sample,3,2\nb,5,3\nc,4,1\n", "could be column names or data"),
        ("a,,\nb,0.25,3\nc,4,1\n", "could be column names or data"),
        ("country,2019,2020,2021\nPeru,4,9,3\nChad,7,1,2\n", "could be column names or data"),
        ("4000,3998.1,3995\n" + "0.1,0.3,0.2\n0.4,0.2,0.1\n" * 3, "could be column names or data"),
        ("0,1\n0.5,2\n1.5,3\n", "could be column names or data"),
        ("x\n1,5\n2,25\n3,5\n", "could be column names or data"),
        ("a,x\nb,x\na,y\nb,y\n", "could be column names or data"),
        ('id,x,y\n"a,1,2\nb,3,4\nc",5,6\nd,7,8\n', "line 2 has a quote that is not closed"),
        ('x,note\n1,a\n2,"b\n3,c"\n4,d\n', "line 3 has a quote that is not closed"),
        ('p,q\na,b\nc,d\ne,"f\ng,h"\n', "line 4 has a quote that is not closed"),
        ('x,y\n1,"2\n3,4\n5,6\n', "line 2 has a quote that is not closed"),
        ("x,y\n", "no rows"),
        ("\n,\n", "it is empty"),
        ("", "it is empty"),
    ],
    ids=lambda value: value[:30],
)
def test_what_is_wrong_or_ambiguous_is_named(read, text, message):
    with pytest.raises(ValueError, match=message):
        read(text)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"skip": -1}, "--skip cannot be negative"),
        ({"skip": 10**12}, "empty after --skip"),
        ({"skip_footer": 9}, "empty after --skip"),
        ({"header_rows": 4}, "no rows"),
        ({"header": "no", "header_rows": 2}, "contradicts"),
        ({"sep": "::"}, "one ASCII character"),
        ({"encoding": "klingon"}, "--encoding klingon"),
        ({"saved_as": "utf-16"}, "pass --encoding"),
    ],
)
def test_wrong_options_are_named(read, options, message):
    with pytest.raises(ValueError, match=message):
        read(CLEAN, **options)


def test_options_settle_what_is_ambiguous(read):
    assert columns(read("0,1\n0.5,2\n", header="yes")) == [["0.5"], ["2"]]
    assert columns(read("0,1\n0.5,2\n", known=["1", "0"])) == [["0.5"], ["2"]]
    assert columns(read("0,1\n0.5,2\n", header_rows=0)) == [["0", "0.5"], ["1", "2"]]
    assert columns(read("x\n1,5\n2,25\n", sep=";")) == [["1,5", "2,25"]]
    assert columns(read(CLEAN, "utf-16", encoding="utf-16"))[1:] == NUMBERS
    assert columns(read("a,,\nb,1,2\nc,3,4\n", header="no"))[0] == ["a", "b", "c"]


@pytest.mark.parametrize(
    ("header", "first"), [("# x,y", "x"), ("#x,400", "x"), ("% fat,y", "% fat")]
)
def test_a_header_that_looks_like_a_comment_takes_no_row(read, header, first):
    file = read(f"{header}\n1.5,-2\n0.25,30\n4,0.001\n", header="yes")
    assert (file.names[0], columns(file), file.notes) == (first, NUMBERS, [])


def test_a_comment_with_two_words_takes_no_column_of_three(read):
    file = read("# my data\n1.5 2 3\n4 7.5 6\n")
    assert (names(file), file.notes) == ([""] * 3, ["Line 1 was skipped as a title or a comment."])


@pytest.mark.slow
def test_long_tables_are_checked_to_their_end(read, monkeypatch):
    monkeypatch.setattr(splitting, "LONGEST_LINE", 90)
    text = "x,y,\n" + "".join(f"{i},{i / 8},\n" for i in range(1500))
    assert columns(read(text))[1] == [str(i / 8) for i in range(1500)]
    with pytest.raises(ValueError, match="line 1502 has a stray cell in column 3"):
        read(text + "1,2,3\n")
    for padding in range(30):  # wherever it falls in a block
        with pytest.raises(ValueError, match=f"line {1502 + padding}"):
            read(text + "1,2,\n" * padding + "1,2,,4,5\n")


def test_quotes_and_carriage_returns_in_cells_go_through(read):
    file = read('id\tx\n"Big" apple\t1\n"a\rb"\t2\n5" nail\t3\n"c ""d"""\t4\n')
    assert columns(file)[0] == ['"Big" apple', "a\rb", '5" nail', 'c "d"']


@pytest.mark.parametrize("cell", ["late, again\nand cold", "12 High St\nLeeds, UK", "a, b\nc, d"])
@pytest.mark.parametrize("first", ["{}", "k{}"])
def test_a_quoted_last_cell_may_hold_commas_and_line_breaks(read, cell, first):
    a, b, c = map(first.format, (1, 5, 2))
    file = read(f'key,note\n{a},fine\n{b},"{cell}"\n{c},good\n')
    assert (columns(file)[1], file.lines.tolist()) == (["fine", cell, "good"], [2, 3, 5])


def test_quantities_are_data(read):
    rows = "45%,$62.10,12 kg\n7.5%,$8.00,3 kg\n12%,$1.25,40 kg\n"
    assert (names(read(rows)), len(read(rows).lines)) == ([""] * 3, 3)
    for header in ("share,price,mass", "2019,2020,2021"):
        file = read(f"Prices\n{header}\n{rows}")
        assert (names(file), file.lines.tolist()) == (header.split(","), [3, 4, 5])


def test_the_world_bank_layout(read):
    text = (
        '"Data Source","Indicators",\n\n"Last Updated Date","2025-03-01",\n\n'
        '"Country Name","Country Code","1990","1991","1992","1993",\n'
        '"Aland","ALA","","1.5","2.5","",\n"Borduria","BOR","3","4.5","1","",\n'
        '"Carpania","CAR","","","","",\n"Drusselstein","DRU","8","1.5","7","",\n'
    )
    with pytest.raises(ValueError, match=r"line 5 .* --header yes"):
        read(text)
    file = read(text, header="yes")
    assert names(file) == ["Country Name", "Country Code", "1990", "1991", "1992", "1993"]
    assert file.lines.tolist() == [6, 7, 8, 9]


@pytest.mark.parametrize(
    ("further", "count"),
    [
        (",cm,kg,\n", 2),
        (",,%,\n", 2),
        (",Response,Response,Response\n", 2),
        ("string,continuous,continuous,discrete\nmeta,,,class\n", 3),
        ("s,c,c,a b\n,,,class\n", 3),
        ('Who,"How\ntall?",How heavy?,Which?\n{"Id":"A"},{"Id":"B"},{"Id":"C"},{"Id":"D"}\n', 3),
    ],
)
def test_further_header_rows_are_asked_about(read, further, count):
    text = NAMES + further + PEOPLE
    with pytest.raises(ValueError, match=f"line 2 .* pass --header-rows {count} "):
        read(text)
    file = read(text, header_rows=count)
    assert (names(file), columns(file)) == (NAMES.strip().split(","), columns(read(NAMES + PEOPLE)))
    assert "part of the header" in file.notes[0]
    assert len(read(text, header_rows=1).lines) == 11 + count


def test_a_second_header_row_over_words(read):
    text = "Like it?,Buy it?\nResponse,Response\n" + ANSWERS
    with pytest.raises(ValueError, match="--header-rows 2"):
        read(text)
    assert len(read(text, header_rows=2).lines) == 12


def test_a_blank_header_row_counts_and_a_blank_name_is_taken_from_below(read):
    assert len(read(NAMES + "s,c,c,d\n,,,\n" + PEOPLE, header_rows=3).lines) == 12
    text = "id,height,weight,\n,cm,kg,group\n" + PEOPLE
    with pytest.raises(ValueError, match="--header-rows 2"):
        read(text)
    assert names(read(text, header_rows=2)) == NAMES.strip().split(",")


@pytest.mark.parametrize(
    "row", ["q,,,", "q,NA,NA,c", "q,***,:,c", "q,unknown,70,a", "q,170 cm,70 kg,c", "q,,,a"]
)
def test_an_unusual_first_row_is_no_header(read, row):
    assert len(read(f"{NAMES}{row}\n{PEOPLE}").lines) == 13


@pytest.mark.parametrize("padding", ["", ",,"])
@pytest.mark.parametrize("pairs", [["Operator,Ann", "Runs,12"], ["Runs,12", "Day,3", "By,Al"]])
@pytest.mark.parametrize("header", [NAMES, "id,2019,2020,group\n"])
def test_a_preamble_is_asked_about(read, padding, pairs, header):
    text = "".join(f"{pair}{padding}\n" for pair in pairs) + header + PEOPLE
    with pytest.raises(ValueError, match=f"pass --skip {len(pairs)} "):
        read(text)
    file = read(text, skip=len(pairs))
    assert (names(file), file.lines[0]) == (header.strip().split(","), len(pairs) + 2)


def test_skipped_lines_take_no_part_in_detection(read):
    file = read('a;"b\n\n' * 20 + CLEAN + "c;d\n\n" * 9, skip=40, skip_footer=9)
    assert (columns(file)[1:], file.lines.tolist()) == (NUMBERS, [42, 43, 44])


@pytest.mark.parametrize(
    ("footer", "count"),
    [
        ("Source: a survey\n", 1),
        ("Source: a survey,,,\n", 1),
        ("Source:,a survey,,\n", 1),
        (",,,\nProvisional,,,\n\nSee the annex,,,\n# end\n", 3),
        ("All heights were measured without shoes,,,\n", 1),
        ("By Ann, Bo, Cy, Di, and Ed\n", 1),
    ],
)
def test_a_footer_is_asked_about(read, footer, count):
    with pytest.raises(ValueError, match=f"--skip-footer {count} "):
        read(NAMES + PEOPLE + footer)
    file = read(NAMES + PEOPLE + footer, skip_footer=count)
    assert columns(file) == columns(read(NAMES + PEOPLE))
    assert file.notes[-1].endswith("skipped as a footer.")


def test_a_last_row_of_missing_values_is_no_footer(read):
    assert len(read(NAMES + PEOPLE + "New Zealand,,,\n").lines) == 13


def test_spaces_with_one_tab(read):
    text = '18.5  8  307.0\t"red van"\n15.0  6  350.5\t"old bus"\n21.0  4  98.0\t"cab"\n'
    with pytest.raises(ValueError, match="--sep space"):
        read(text)
    assert columns(read(text, sep="space"))[2:] == [
        ["307.0", "350.5", "98.0"],
        ["red van", "old bus", "cab"],
    ]
    for cell in ("1 234 567", "12 March 2020"):
        assert columns(read(f"a\tb\n{cell}\t1\n{cell}\t2\n"))[0] == [cell] * 2


@pytest.mark.parametrize("title", ["", "Results\n"])
@pytest.mark.parametrize("blank", [",", ""])
def test_a_tick_box_that_is_mostly_blank(read, title, blank):
    file = read(f"{title}x,y,done\n1,2{blank}\n3,5,TRUE\n4,1{blank}\n7,7{blank}\n")
    assert (names(file), columns(file)[2]) == (["x", "y", "done"], ["", "TRUE", "", ""])
    assert columns(read(f"{title}x,done\n1,\n3,TRUE\n4,\n7,\n"))[1] == ["", "TRUE", "", ""]


def test_names_may_repeat(read):
    assert names(read(CLEAN.replace("y", "x"))) == ["id", "x", "x"]


@pytest.mark.parametrize(
    ("name", "module"), [("a.csv.gz", gzip), ("a.CSV.BZ2", bz2), ("a.xz", lzma)]
)
def test_compressed_text(tmp_path, name, module):
    path, packed = tmp_path / name, module.compress(CLEAN.encode())
    path.write_bytes(packed)
    assert columns(read_file(path, ReadOptions()))[1:] == NUMBERS
    for damaged in (packed[:-9], CLEAN.encode()):
        path.write_bytes(damaged)
        with pytest.raises(ValueError, match="cannot be unpacked"):
            read_file(path, ReadOptions())


@pytest.mark.parametrize("dashes", [",-,-", "----,---,---"])
def test_dashes_below_the_names_are_asked_about(read, dashes):
    with pytest.raises(ValueError, match="could be part of the header: pass --header-rows 2"):
        read(CLEAN.replace("\n", f"\n{dashes}\n", 1))


def test_dashes_in_several_rows_are_missing_values(read):
    assert len(read("x,y\n-,-\n1,2\n-,-\n3,5\n").lines) == 4
