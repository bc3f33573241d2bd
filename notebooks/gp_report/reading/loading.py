"""Files -> the arguments of `compare`."""

from collections.abc import Sequence
from os import PathLike

from ..display.numerals import listed
from .frames import is_text, require
from .missing import Missing
from .tables import check_cells, read_lines


def load_columns(
    table: str | PathLike[str],
    response: str | None = None,
    inputs: Sequence[str] | None = None,
    test: str | PathLike[str] | None = None,
    exclude: Sequence[str] | None = None,
    group: str | None = None,
    sheet: str | None = None,
    header: int | None = None,
    encoding: str | None = None,
    *,
    time: str | None = None,
    weights: str | None = None,
    exposure: str | None = None,
    categories: Sequence[str] | None = None,
    missing: Missing | None = None,
) -> tuple:
    """x, y, x_test and y_test, indexed by line; and the groups as a fifth, if `group` is given.

    The response defaults to the last column, and the inputs to all the others but dates.
    The columns that `time`, `weights` and `exposure` name travel in x, marked for `compare`.
    `categories` are columns of classes that are coded in numbers. `missing` is as in `compare`.
    """
    inputs, exclude, categories = (
        [names] if isinstance(names, str) else list(names or [])
        for names in (inputs, exclude, categories)
    )
    frame = read_lines(table, sheet, header, encoding, categories, missing)
    given = {"time": time, "weights": weights, "exposure": exposure}
    roles = {role: name for role, name in given.items() if name is not None}
    set_aside = [name for name in (group, weights, exposure, *exclude) if name is not None]
    named = [*inputs, *set_aside, *([] if response is None else [response])]
    require([*named, *roles.values(), *categories], frame.columns)
    free = [name for name in frame if name not in set_aside]
    if not free:
        raise ValueError("no column is left for the response")
    if response is None:
        response = next((name for name in reversed(free) if name != time), free[-1])
    if len(set(named)) < len(named) or response in [*inputs, time]:
        raise ValueError("name each column once: as the response, an input, in a role or excluded")

    others, notes = [name for name in free if name != response], frame.attrs["notes"]
    kept = inputs or [name for name in others if frame[name].dtype.kind != "M"]
    not_inputs = [name for name in dict.fromkeys(roles.values()) if name not in kept]
    check_cells(frame, [*kept, *not_inputs, response])
    if exclude:
        notes.append(f"Left out {listed(exclude)}, as asked.")
    if unused := [name for name in others if name not in kept and name != time]:
        why = "not among" if inputs else "dates are used only if they are among"
        notes.append(f"Left out {listed(unused)}: {why} the inputs asked for (inputs=, --inputs).")
    x, x_test, y_test = frame[kept + not_inputs], None, None
    if test is not None:
        levels = [name for name in [*kept, response] if is_text(frame[name])]
        held_out = read_lines(test, None, None, encoding, levels, missing)
        require([response], held_out.columns, "the test table")
        check_cells(held_out, [*kept, response])
        notes += [f"In the test table: {note}" for note in held_out.attrs["notes"]]
        x_test, y_test = held_out.drop(columns=response), held_out[response]
    x.attrs = {"notes": notes, "keep": inputs, "roles": roles, "not_inputs": not_inputs}
    x.attrs["missing"] = missing
    return x, frame[response], x_test, y_test, *([] if group is None else [frame[group]])
