"""A command ends quietly if the program that reads its output has left, as head does."""

import os
import subprocess
import sys

import pytest

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX pipes"),
]


def run_into_closed_pipe(command, folder, unbuffered="", errors_too=False):
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "wb") as pipe:
        return subprocess.run(
            [sys.executable, "-m", "uncrease", *command.split()],
            stdout=pipe,
            stderr=pipe if errors_too else subprocess.PIPE,
            cwd=folder,
            env=os.environ | {"PYTHONUNBUFFERED": unbuffered},
            check=False,
        )


@pytest.mark.parametrize(("command", "unbuffered"), [("demo", "1"), ("info", ""), ("--help", "")])
def test_printing(tmp_path, command, unbuffered):
    result = run_into_closed_pipe(command, tmp_path, unbuffered)
    assert (result.returncode, result.stderr) == (141, b"")


def test_a_table_on_standard_output(tmp_path):
    (tmp_path / "a.csv").write_text("x,y\n" + "".join(f"{i / 2},{i % 7}\n" for i in range(40)))
    result = run_into_closed_pipe("map a.csv -o a.html --rows -", tmp_path)
    assert result.returncode == 141
    assert b"error" not in result.stderr.lower()


def test_messages_into_the_same_pipe(tmp_path):
    result = run_into_closed_pipe("map absent.csv -o a.html", tmp_path, errors_too=True)
    assert result.returncode == 141


def test_a_note_into_the_same_pipe(tmp_path):
    (tmp_path / "a.csv").write_text("x,y\n" + "".join(f"{i / 2},{i % 7}\n" for i in range(40)))
    assert run_into_closed_pipe("map a.csv -o a.html", tmp_path, errors_too=True).returncode == 141
