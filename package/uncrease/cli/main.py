"""The arguments of the ``uncrease`` command, and how it reports errors."""

import argparse
import sys
import warnings
from collections.abc import Sequence
from pathlib import Path

import uncrease
from uncrease.cli import about, commands


def add_run_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--backend", choices=("auto", "native", "reference"), default="auto")
    parser.add_argument("--threads", type=int, help="default: all cores")


def add_table_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading a table")
    group.add_argument(
        "--id",
        action="append",
        default=[],
        metavar="COLUMN",
        help="columns to carry through as text, by name or by position from 1, such as a,b",
    )
    group.add_argument("--sep", help="the separator, such as ';' or 'tab'; default: detected")
    group.add_argument("--decimal", choices=(".", ","), metavar="MARK", help="default: detected")
    group.add_argument("--header", choices=("yes", "no"), help="default: detected")
    group.add_argument("--encoding", default="utf-8-sig", help="default: UTF-8")
    group.add_argument("--sheet", help="of a workbook with several")
    for flag, text in (
        ("skip", "lines to drop from the top"),
        ("skip-footer", "rows to drop from the end"),
    ):
        group.add_argument(f"--{flag}", type=int, default=0, metavar="N", help=text)
    group.add_argument("--header-rows", type=int, metavar="N", help="the first gives the names")
    group.add_argument(
        "--na",
        action="append",
        default=[],
        dest="na_values",
        metavar="TOKEN",
        help="a further mark of a missing value; may be repeated",
    )
    group.add_argument(
        "--keep-sentinels",
        action="store_true",
        help="take a repeated code such as -999 as a true number",
    )
    # For the commands that lack these options.
    parser.set_defaults(label=None, columns=[], category=[], weight=[], compress="auto")


def add_encoder_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("learning from mixed columns")
    group.add_argument("--category", action="append", metavar="A,B", help="take these as words")
    group.add_argument(
        "--weight",
        action="append",
        metavar="COLUMN=W",
        help="multiply a column's part in distances; may be repeated",
    )
    group.add_argument(
        "--compress", choices=("auto", "yes", "no"), help="heavy tails; auto: where they are skewed"
    )


def add_columns_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--columns", action="append", metavar="A,B", help="learn from these only")


def add_job(parser: argparse.ArgumentParser, output: str, plot: str) -> None:
    parser.add_argument(
        "input",
        type=Path,
        metavar="IN",
        help="CSV, TSV, a workbook, .parquet or .npy; - for standard input",
    )
    parser.add_argument("-o", "--output", type=Path, required=True, help=output)
    parser.add_argument("--plot", type=Path, metavar="IMAGE", help=plot)
    add_run_options(parser)
    add_table_options(parser)


def add_training_options(parser: argparse.ArgumentParser, label: str) -> None:
    parser.add_argument("--label", metavar="COLUMN", help=label)
    parser.add_argument(
        "--scale",
        choices=("auto", "yes", "no"),
        default="auto",
        help="divide columns by their standard deviations; auto does if one would drown the others",
    )
    parser.add_argument("--missing", choices=("error", "ignore"), help="what to do with gaps")
    add_columns_option(parser)


def add_map_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--label", metavar="COLUMN", help="names the units, and is not learnt from")
    parser.add_argument("--clusters", type=int, metavar="K", help="default: as many as gaps part")
    parser.add_argument("--rows", type=Path, metavar="OUT", help="also write where each row lands")
    parser.add_argument("--save", type=Path, metavar="MODEL", help="also save the model")
    parser.add_argument("--grid", type=int, nargs=2, default=(), metavar=("HEIGHT", "WIDTH"))
    add_columns_option(parser)
    add_encoder_options(parser)


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="uncrease", description="Learn the shape of data.")
    parser.add_argument("--version", action="version", version=uncrease.__version__)
    add = parser.add_subparsers(required=True, metavar="COMMAND").add_parser
    table = ".csv, .tsv or .npy; - for standard output"
    manifold = "'SO(3)', 'SPD(8)', 'Sphere(3)', 'Grassmannian(5,2)' or 'HyperbolicPoincare(2)'"

    chart = add("map", help="map a raw table, and write a report to explore")
    add_job(chart, "the report, .html", "also draw where the rows land")
    add_map_options(chart)
    chart.set_defaults(run=commands.make_map)

    embed = add("embed", help="unroll the rows of a file with Landmark-Isomap")
    add_job(embed, table, "also draw the embedding")
    add_training_options(embed, "colours the picture")
    add_encoder_options(embed)
    embed.add_argument("-d", "--components", type=int, default=2)
    embed.add_argument("-k", "--neighbors", type=int)
    embed.add_argument("--landmarks", type=int)
    embed.add_argument("--no-repair", action="store_true", help="use the neighbour graph as it is")
    embed.add_argument(
        "--metric", default="euclidean", help=f"cosine, manhattan, precomputed, {manifold}"
    )
    embed.set_defaults(run=commands.embed)

    fit = add("fit", help="train a model and save it")
    fit.add_argument("model", metavar="MODEL", help=", ".join(commands.MODELS))
    add_job(fit, "the model file", "also draw the model")
    fit.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="a parameter of the estimator, such as n_prototypes=16; may be repeated",
    )
    fit.add_argument("--manifold", help=manifold)
    add_training_options(fit, "a classifier's classes; for another model, colours the picture")
    fit.set_defaults(run=commands.fit)

    predict = add("predict", help="apply a saved model to the rows of a file")
    predict.add_argument("model", type=Path, metavar="FILE")
    add_job(predict, table, "also draw the model, with these rows where it can")
    predict.set_defaults(run=commands.predict)

    verify = add("verify", help="check the native core against the reference and golden hashes")
    verify.add_argument("input", type=Path, nargs="?", metavar="DATA", help="also check on this")
    verify.add_argument("--json", action="store_true")
    add_table_options(verify)
    verify.set_defaults(run=commands.verify)

    demo = add("demo", help="embed digits and a noisy roll, and print time and quality")
    add_run_options(demo)
    demo.set_defaults(run=about.demo)

    info = add("info", help="show the version, the backend and the SIMD levels")
    info.add_argument("--cmake-dir", action="store_true", help="print the folder for uncrease_DIR")
    info.set_defaults(run=about.info)
    return parser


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
        except (ImportError, MemoryError, OSError, TypeError, ValueError) as error:
            print(f"uncrease: error: {error}", file=sys.stderr)
            return 2
        except KeyboardInterrupt:
            return 130
