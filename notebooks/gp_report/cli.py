"""The `gp-report` command."""

import argparse
import io
import re
import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

# These wait until they are needed, so that --help and bad input get a quick answer.
lazy from .own_table.model.response import Response
lazy from .reading.cases import Cases
lazy from .reading.loading import load_columns
lazy from .site import report, running

TITLE = "Do the inputs add up, or interact?"
# What the start of a file holds if this command wrote it, and so may replace it.
SIGNATURES = {
    "index.html": b' content="gp-report"',
    "results.csv": b'"model","mse","mse_se","difference"',
    "pairs.csv": b'"first","second","size","size_low"',
    "triples.csv": b'"first","second","third","size"',
    "effects.csv": b'"input","level","by","by_value"',
    "predictions.csv": b'"line","observed","predicted","low"',
}
READING = (
    *("table", "response", "inputs", "test", "exclude", "sheet", "header", "encoding"),
    *("group", "time", "weights", "exposure", "categories", "missing"),
)
OPTIONS = *READING, "pairs", "scale"


def parse(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="gp-report",
        description="Write an offline HTML report on whether a table's inputs interact. "
        "With no table, write the report on the assignment.",
    )
    add = parser.add_argument
    add("table", nargs="?", metavar="TABLE", help="CSV, TSV, text, xlsx, xls or ods")
    add("--response", metavar="COL", help="default: the last column")
    add("--inputs", nargs="+", metavar="COL", help="default: the others, but dates and identifiers")
    add("--exclude", nargs="+", metavar="COL", help="columns to leave out")
    add("--group", metavar="COL", help="each row's subject, site or batch")
    add("--time", metavar="COL", help="when each row was observed")
    add("--weights", metavar="COL", help="a share's trials, or how many cases each row stands for")
    add("--exposure", metavar="COL", help="what each row's count is in proportion to")
    add("--scale", choices=["recorded", "log", "log odds"], help="the one on which to test")
    add("--pair", nargs=2, action="append", dest="pairs", metavar="COL", help="test only these")
    add("--categories", nargs="+", metavar="COL", help="columns of classes coded in numbers")
    add("--missing", nargs="*", metavar="VALUE", help="default: 99, 999 and so on, where far out")
    add("--test", metavar="TABLE", help="default: cross-validate")
    add("--sheet", metavar="NAME", help="default: the largest visible one")
    add("--header", type=int, metavar="LINE", help="its line, from 1, or 0 for none")
    add("--encoding", metavar="NAME", help="default: UTF-8, UTF-16 or Windows-1252")
    add("--out", type=Path, default="report", metavar="DIR", help="default: report")
    args = parser.parse_args(argv)
    if args.table is None and (given := [o for o in OPTIONS if getattr(args, o) is not None]):
        parser.error(f"--{given[0].replace('pairs', 'pair')} needs a TABLE before it")
    return args


def check_destination(out: Path, tables: list[str]) -> None:
    if not next(path for path in [out, *out.absolute().parents] if path.exists()).is_dir():
        raise ValueError(f"--out {out} is not a folder")
    for name, signature in SIGNATURES.items():
        if (path := out / name).exists():
            with path.open("rb") as file:
                ours = signature in file.read(300)
            if not ours or any(path.samefile(table) for table in tables):
                raise ValueError(f"{path} is a file of yours: choose another folder with --out")


def publish(out: Path, contents: dict[str, bytes]) -> None:
    """Write beside the old files and then swap, so that a failure leaves them whole."""
    out.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=out, prefix=".") as drafts:
        for name, content in contents.items():
            Path(drafts, name).write_bytes(content)
        for name in contents:
            Path(drafts, name).replace(out / name)
    for name in SIGNATURES.keys() - contents.keys():  # they belonged to the report just replaced
        (out / name).unlink(missing_ok=True)


def build(args: argparse.Namespace) -> None:
    parameters = {option: getattr(args, option) for option in OPTIONS}
    if args.table is not None:
        x, y, x_test, y_test, *group = load_columns(**{o: parameters[o] for o in READING})
        cases = Cases.of(x, y, *group)
        Response.of(cases.y, cases.roles, args.scale)
        cases.pairs_named(args.pairs)
        if args.test is not None:
            cases.test_cases(x_test, y_test)
    check_destination(args.out, [table for table in (args.table, args.test) if table])

    names, title = list(running.ASSIGNMENT), TITLE
    if args.table is not None:
        names = ["your_data"]
        title = f"Which inputs to {cases.response} interact in {Path(args.table).name}?"
    files, summary = report.assemble(report.run_all(names, parameters), title, args.table is None)
    publish(args.out, files)
    print(f"\n{summary}\n\nWrote {', '.join(files)} in {args.out}")


def main(argv: Sequence[str] | None = None) -> int:
    args = parse(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # not every console has σ
    try:
        build(args)
    except (ValueError, OSError, RuntimeError) as error:
        message = re.sub(
            r"\b(sheet|header|encoding|missing|categories)=(?=(\d)?)",
            lambda m: f"--{m[1]}{' ' * bool(m[2])}",
            str(error),
        )
        print(f"gp-report: {' '.join(message.split())}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("gp-report: interrupted", file=sys.stderr)
        return 128 + signal.SIGINT
    return 0
