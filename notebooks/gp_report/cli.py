"""The `gp-report` command."""

import argparse
import io
import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

TITLE = "Do the inputs add up, or interact?"
SUBTITLE = (
    "An additive and a non-additive Gaussian process (GP), judged by the log probability of the "
    "training data (in nats) and by mean squared error (MSE) on test cases. An answer to "
    "Assignment 4 of Radford Neal's STA 414/2104 (2006)."
)
# What the start of a file holds if this command wrote it, and so may replace it.
SIGNATURES = {
    "index.html": b'<meta name="generator" content="gp-report">',
    "results.csv": b'"model","mse","mse_se","difference"',
}


def parse(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="gp-report",
        description="Write an offline HTML report on whether a table's inputs interact. "
        "With no table, write the report on the assignment.",
    )
    parser.add_argument("table", nargs="?", metavar="TABLE", help="CSV, TSV, text or xlsx")
    parser.add_argument("--response", metavar="COL", help="default: the last column")
    parser.add_argument("--inputs", nargs="+", metavar="COL", help="default: other numeric columns")
    parser.add_argument("--test", metavar="TABLE", help="default: cross-validate")
    parser.add_argument("--out", type=Path, default="report", metavar="DIR", help="default: report")
    args = parser.parse_args(argv)
    if args.table is None and (args.response or args.inputs or args.test):
        parser.error("--response, --inputs and --test need a TABLE before them")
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


def build(args: argparse.Namespace) -> None:
    # Imports wait until they are needed, so that --help and bad input get a quick answer.
    parameters = {key: getattr(args, key) for key in ("table", "response", "inputs", "test")}
    if args.table is not None:
        from .reading.cases import Cases, load_columns

        x, y, x_test, y_test = load_columns(**parameters)
        cases = Cases.of(x, y)
        if args.test is not None:
            cases.test_cases(x_test, y_test)
    check_destination(args.out, [table for table in (args.table, args.test) if table])

    from .site import export
    from .site.execution import ASSIGNMENT, execute, read_notebook

    names, title, subtitle = list(ASSIGNMENT), TITLE, SUBTITLE
    if args.table is not None:
        names, title = ["your_data"], f"Do the inputs to {cases.response} interact?"
        subtitle = f"A Gaussian process report on {Path(args.table).name}."
    notebooks = {}
    for step, name in enumerate(names, 1):
        print(f"[{step}/{len(names)}] Running {name}", file=sys.stderr)
        notebooks[name] = execute(read_notebook(name, parameters), name)
    page = export.render(notebooks, title, subtitle).encode()
    results = export.results_csv(notebooks).encode("utf-8-sig")  # the mark is for Excel
    publish(args.out, {"index.html": page, "results.csv": results})
    print(f"\n{export.summary(notebooks)}\n\nWrote {args.out / 'index.html'} and results.csv")


def main(argv: Sequence[str] | None = None) -> int:
    args = parse(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # not every console has σ
    try:
        build(args)
    except (ValueError, OSError, RuntimeError) as error:
        print(f"gp-report: {' '.join(str(error).split())}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("gp-report: interrupted", file=sys.stderr)
        return 128 + signal.SIGINT
    return 0
