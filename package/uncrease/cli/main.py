"""The arguments of the ``uncrease`` command, and how it reports errors."""

import argparse
import gc
import os
import sys
import warnings
from collections.abc import Sequence
from pathlib import Path

import uncrease
from uncrease.cli import about, commands, demo

# The status that a shell reports for any program whose output was closed early: 128 + SIGPIPE.
CLOSED_PIPE = 141


def add_run_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--backend",
        choices=("auto", "native", "reference"),
        default="auto",
        help="run the C++ core (native) or the NumPy reference; auto prefers the C++ core",
    )
    parser.add_argument("--threads", type=int, help="number of threads (default: all cores)")


def add_table_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading a table")
    group.add_argument(
        "--id",
        action="append",
        default=[],
        metavar="COLUMN",
        help="columns not to learn from, by name or 1-based position, such as a,b; an output"
        " table copies them, and a page leaves them out",
    )
    group.add_argument("--sep", help="field separator, such as ';' or 'tab' (default: detected)")
    group.add_argument(
        "--decimal",
        choices=(".", ","),
        metavar="MARK",
        help="decimal mark, '.' or ',' (default: detected)",
    )
    group.add_argument(
        "--header",
        choices=("yes", "no"),
        help="whether the table has a header row (default: detected)",
    )
    group.add_argument("--encoding", default="utf-8-sig", help="text encoding (default: UTF-8)")
    group.add_argument("--sheet", help="sheet to read, if the workbook has several")
    for flag, text in (
        ("skip", "number of lines to skip at the top"),
        ("skip-footer", "number of rows to skip at the end"),
    ):
        group.add_argument(f"--{flag}", type=int, default=0, metavar="N", help=text)
    group.add_argument(
        "--header-rows",
        type=int,
        metavar="N",
        help="number of header rows; the first holds the column names",
    )
    group.add_argument(
        "--na",
        action="append",
        default=[],
        dest="na_values",
        metavar="TOKEN",
        help="additional text that marks a missing value; may be repeated",
    )
    group.add_argument(
        "--keep-sentinels",
        action="store_true",
        help="treat a repeated code such as -999 as a number, not as a missing value",
    )
    # Defaults for the commands that lack these options.
    parser.set_defaults(
        label=None,
        columns=[],
        category=[],
        weight=[],
        compress="auto",
        takes_weights=False,
        saves_model=False,
    )


def add_encoder_options(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(takes_weights=True)
    group = parser.add_argument_group("encoding numeric and categorical columns")
    group.add_argument(
        "--category", action="append", metavar="A,B", help="treat these columns as categorical"
    )
    group.add_argument(
        "--weight",
        action="append",
        metavar="COLUMN=W",
        help="multiply a column's features by W in distances; may be repeated",
    )
    group.add_argument(
        "--compress",
        choices=("auto", "yes", "no"),
        help="compress heavy-tailed columns with asinh; auto does so for skewed columns",
    )


def add_columns_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--columns", action="append", metavar="A,B", help="use only these columns as features"
    )


def add_job(
    parser: argparse.ArgumentParser, output: str, plot: str | None, needs_output: bool = True
) -> None:
    parser.add_argument(
        "input",
        type=Path,
        metavar="IN",
        help="a CSV, TSV, workbook, Parquet or .npy file, a .zip file of one table, a folder of"
        " Parquet files, or - for standard input",
    )
    parser.add_argument("-o", "--output", type=Path, required=needs_output, help=output)
    if plot:
        parser.add_argument("--plot", type=Path, metavar="IMAGE", help=plot)
    add_run_options(parser)
    add_table_options(parser)


def add_training_options(parser: argparse.ArgumentParser, label: str) -> None:
    parser.add_argument("--label", metavar="COLUMN", help=label)
    parser.add_argument(
        "--scale",
        choices=("auto", "yes", "no"),
        default="auto",
        help="divide each column by its standard deviation; auto does so if some dwarf the rest",
    )
    parser.add_argument(
        "--missing",
        choices=("error", "ignore"),
        help="whether missing values are an error or are ignored",
    )
    add_columns_option(parser)


def add_page_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--no-rows", action="store_true", help="keep the rows' cells out of the page"
    )
    parser.add_argument(
        "--names",
        type=Path,
        metavar="FILE",
        help="the clusters' names, as a page's Save names writes them",
    )
    parser.add_argument("--title", help="heading of the page (default: the file's name)")


def add_explore_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--text", metavar="COLUMN", help="column whose words name the clusters (default: detected)"
    )
    parser.add_argument(
        "--label", metavar="COLUMN", help="column that colours the picture; it is not learnt from"
    )
    parser.add_argument(
        "--data",
        type=Path,
        metavar="TABLE",
        help="further columns to show, in the order of the rows",
    )
    add_page_options(parser)
    add_columns_option(parser)
    add_encoder_options(parser)


def add_report_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--compare",
        metavar="COLUMN",
        help="column whose groups the report compares; numbers and dates split at their median",
    )
    parser.add_argument(
        "--rows",
        type=Path,
        metavar="OUT",
        help="also write a table with each row's best-matching unit",
    )
    parser.add_argument(
        "--profile", type=Path, metavar="OUT", help="also write a table that describes each cluster"
    )
    add_page_options(parser)


def add_map_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--label",
        metavar="COLUMN",
        help="column that labels the map's units; not used for training",
    )
    parser.add_argument(
        "--clusters",
        type=int,
        metavar="K",
        help="number of clusters (default: chosen from the data)",
    )
    parser.add_argument(
        "--units", type=Path, metavar="OUT", help="also write a table with a row for each unit"
    )
    parser.add_argument("--save", type=Path, metavar="MODEL", help="also save the model")
    parser.add_argument(
        "--grid",
        type=int,
        nargs=2,
        default=(),
        metavar=("HEIGHT", "WIDTH"),
        help="size of the map (default: chosen from the data)",
    )
    add_columns_option(parser)
    add_encoder_options(parser)


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="uncrease", description="Show the picture, the clusters and the shape of data."
    )
    parser.add_argument("--version", action="version", version=uncrease.__version__)
    add = parser.add_subparsers(required=True, metavar="COMMAND").add_parser
    table = "output file (.csv, .tsv or .npy), or - for standard output"
    manifold = "'SO(3)', 'SPD(8)', 'Sphere(3)', 'Grassmannian(5,2)' or 'HyperbolicPoincare(2)'"

    explore = add("explore", help="write a page with the picture, clusters and shape of any rows")
    add_job(explore, "page to write (.html); IN may also be an AnnData's .h5ad file", None)
    add_explore_options(explore)
    explore.set_defaults(run=commands.explore)

    chart = add("map", help="fit a self-organising map to a table and write an HTML report")
    add_job(chart, "report file (.html)", "also plot the number of rows in each unit")
    add_map_options(chart)
    add_report_options(chart)
    chart.set_defaults(run=commands.make_map)

    report = add("report", help="write the HTML report of new rows on a saved map")
    report.add_argument("model", type=Path, metavar="MODEL", help="a map that map --save wrote")
    add_job(report, "report file (.html)", "also plot the number of rows in each unit")
    add_report_options(report)
    report.set_defaults(run=commands.report)

    embed = add("embed", help="give the rows of a file coordinates in a few dimensions")
    add_job(embed, table, "also plot the embedding")
    add_training_options(embed, "column that colours the plot")
    add_encoder_options(embed)
    embed.add_argument(
        "--method",
        choices=("isomap", "neighbors"),
        default="isomap",
        help="isomap (default) keeps distances along the data; neighbors shows clusters, like UMAP",
    )
    embed.add_argument(
        "-d", "--components", type=int, default=2, help="number of dimensions (default: 2)"
    )
    embed.add_argument(
        "-k",
        "--neighbors",
        type=int,
        help="number of neighbours (default: chosen from the data for isomap, 15 for neighbors)",
    )
    embed.add_argument(
        "--landmarks", type=int, help="number of landmarks (default: chosen from the data)"
    )
    embed.add_argument(
        "--no-repair",
        action="store_true",
        help="do not repair the neighbour graph (textbook Landmark-Isomap)",
    )
    embed.set_defaults(run=commands.embed)

    cluster = add("cluster", help="give each row of a file a cluster")
    add_job(cluster, table, "also draw the clusters in a neighbour embedding")
    add_training_options(cluster, "column of known classes, which is copied and not learnt from")
    add_encoder_options(cluster)
    count = cluster.add_mutually_exclusive_group()
    count.add_argument(
        "--clusters",
        type=int,
        metavar="K",
        help="number of clusters (default: chosen from the data)",
    )
    count.add_argument(
        "--resolution",
        type=float,
        default=1.0,
        metavar="R",
        help="higher values give more clusters (default: 1)",
    )
    cluster.set_defaults(run=commands.cluster)

    shape = add("shape", help="say what shape the rows of a file have, and give coordinates on it")
    add_job(shape, table, "also draw the evidence", needs_output=False)
    add_training_options(shape, "column that colours the plot; it is copied and not learnt from")
    add_encoder_options(shape)
    shape.add_argument(
        "--root",
        type=int,
        metavar="ROW",
        help="row that positions are measured from; 1 is the first row of data",
    )
    shape.set_defaults(run=commands.shape)
    for command in (explore, embed, cluster, shape):
        command.add_argument(
            "--metric",
            default="euclidean",
            help=f"euclidean (default), cosine, manhattan, precomputed, {manifold}",
        )

    fit = add("fit", help="train a model and save it")
    fit.add_argument("model", metavar="MODEL", help=", ".join(commands.MODELS))
    add_job(fit, "model file to write (.npz)", "also plot the model")
    fit.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="a parameter of the estimator, such as n_prototypes=16; may be repeated",
    )
    fit.add_argument("--manifold", help=f"manifold of the samples: {manifold}")
    add_training_options(
        fit, "column of class labels; for unsupervised models, it colours the plot"
    )
    fit.set_defaults(run=commands.fit, saves_model=True)

    predict = add("predict", help="apply a saved model to the rows of a file")
    predict.add_argument("model", type=Path, metavar="FILE", help="a saved model")
    add_job(predict, table, "also plot the model, with these rows if possible")
    add_columns_option(predict)
    predict.set_defaults(run=commands.predict)

    verify = add("verify", help="check the native core against the reference and golden hashes")
    verify.add_argument(
        "input", type=Path, nargs="?", metavar="DATA", help="also run the checks on this file"
    )
    verify.add_argument("--json", action="store_true", help="print the report as JSON")
    add_table_options(verify)
    add_columns_option(verify)
    verify.set_defaults(run=commands.verify)

    example = add("demo", help="write an explorer, a picture and a report of some example data")
    example.add_argument(
        "-o",
        "--output",
        type=Path,
        default=Path("uncrease-demo"),
        metavar="FOLDER",
        help="where to write the files (default: uncrease-demo)",
    )
    add_run_options(example)
    example.set_defaults(run=demo.demo)

    info = add("info", help="show the version, the backend and the SIMD levels")
    info.add_argument(
        "--cmake-dir",
        action="store_true",
        help="print the directory to pass to CMake as uncrease_DIR",
    )
    info.set_defaults(run=about.info)
    return parser


def run_program() -> int:
    """Run the command line as a process of its own."""
    # Importing the libraries creates many objects that all stay in use. Python's usual thresholds
    # would search them for garbage again and again, for a fifth of a short command's time.
    gc.set_threshold(1_000_000)
    try:
        try:
            status = main()
        finally:  # argparse leaves by SystemExit after --help
            print(end="", flush=True)
    except BrokenPipeError:
        # Python flushes both streams again at exit, and would report the same error there.
        for descriptor in (1, 2):
            os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
        status = CLOSED_PIPE
    gc.freeze()  # so that they are not searched at exit either
    return status


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command. The status is 1 if verify finds a difference, and 2 for bad input."""
    arguments = build_parser().parse_args(argv)
    with warnings.catch_warnings():
        warnings.simplefilter("always", UserWarning)
        warnings.showwarning = lambda message, *_, **__: print(
            f"uncrease: warning: {message}", file=sys.stderr
        )
        try:
            return int(arguments.run(arguments) or 0)
        except BrokenPipeError:  # a reader such as head has all that it wants, which is no error
            raise
        except (ImportError, MemoryError, OSError, TypeError, ValueError) as error:
            print(f"uncrease: error: {error}", file=sys.stderr)
            return 2
        except KeyboardInterrupt:
            return 130
