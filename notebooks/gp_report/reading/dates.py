"""Texts -> dates or durations, in their common spellings. pandas reads each once it is plain."""

import re
from collections.abc import Callable

import pandas as pd

type Fault = Callable[[int, str], ValueError]  # for the text at a place, and what is wrong with it
type Reader = Callable[[pd.Series, Fault], pd.Series]

MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
WEEKDAY = r"(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?"
DAY = r"\d\d?(st|nd|rd|th)?"
CLOCK = r"([ ,T]+\d\d?:\d\d.*)?"
YEAR_LAST = r"^(?P<a>\d\d?)[-/.](?P<b>\d\d?)[-/.](?P<year>\d{4}|\d\d)(?P<clock>[ ,T]+\d\d?:.*)?$"
NAMED = rf"({WEEKDAY},? )?({DAY}[-/. ]*{MONTH}|{MONTH}[-/ ]{DAY})[-/, ]+"  # up to the year
PIVOT = 40  # data are mostly of the past, so a year of two digits is in the 1900s from this one on
MANY = 12  # distinct texts; fewer that look like 1:10 are ratios, and stay levels


def reader_of_times(sample: list[str]) -> Reader | None:
    """The one for the spelling of most of these distinct texts, if they have one."""
    for pattern, reader in SPELLINGS.items():
        if 2 * sum(bool(re.fullmatch(pattern, text, re.I)) for text in sample) > len(sample):
            may_be_ratios = len(sample) <= MANY and not any(text[0] == "0" for text in sample)
            return None if reader is _two_parts and may_be_ratios else reader
    return None


def _dates(texts: pd.Series, spelling: str) -> pd.Series:
    return pd.to_datetime(texts, format=spelling, errors="coerce", utc=True).dt.tz_localize(None)


def _year_first(texts: pd.Series, fault: Fault) -> pd.Series:
    dates = _dates(texts, "ISO8601")
    twelve_hour = texts[dates.isna()].loc[lambda rest: rest.str.contains(r"(?i)\d ?[ap]m$")]
    return dates.fillna(_dates(twelve_hour, "mixed")) if len(twelve_hour) else dates


def _year_last(texts: pd.Series, fault: Fault) -> pd.Series:
    parts = texts.str.extract(YEAR_LAST)
    a, b, year = (parts[name].astype(float) for name in ("a", "b", "year"))
    if a.max() <= 12 and b.max() <= 12 and (is_open := (a - b).abs() > 0).any():
        raise fault(
            is_open.idxmax(),
            "could have its day or its month first. Write the dates as year-month-day",
        )
    day, month = (parts.a, parts.b) if (a > 12).sum() >= (b > 12).sum() else (parts.b, parts.a)
    century = pd.Series("20", texts.index).mask(year >= PIVOT, "19").mask(year > 99, "")
    clock = parts.clock.fillna("").str.replace(r"^[ ,T]+", " ", regex=True)
    return _year_first(century + parts.year + "-" + month + "-" + day + clock, fault)


def _named(texts: pd.Series, fault: Fault) -> pd.Series:
    """dateutil would take a short year's century from today's date."""
    full = texts.str.replace(
        rf"(?i)^({NAMED})(?P<year>\d\d)\b",
        lambda found: f"{found[1]}{19 if int(found['year']) >= PIVOT else 20}{found['year']}",
        regex=True,
    )
    return _dates(full.where(full.str.contains(r"\d{4}")), "mixed")


def _durations(texts: pd.Series, fault: Fault) -> pd.Series:
    return pd.to_timedelta(texts.where(texts.str.contains(r":|^-?P")), errors="coerce")


def _times_of_day(texts: pd.Series, fault: Fault) -> pd.Series:
    return _dates("1970-01-01 " + texts.where(texts.str.contains(":")), "mixed") - pd.Timestamp(0)


def _two_parts(texts: pd.Series, fault: Fault) -> pd.Series:
    """Only seconds have fractions, and only a clock writes 08:30 and stops short of 24:00."""
    if texts.str.contains(r":\d\d\.").any():
        return _durations("0:" + texts, fault)
    if (is_open := texts.str.match(r"(\d|2[4-9]|[3-9]\d|\d{3,}):")).any():
        raise fault(
            is_open.idxmax(), "could be hours and minutes, or minutes and seconds. Write h:mm:ss"
        )
    return _durations(texts + ":00", fault)


SPELLINGS: dict[str, Reader] = {
    rf"\d{{4}}([-/.])(0?[1-9]|1[0-2])\1\d\d?{CLOCK}|\d{{4}}-(0[1-9]|1[0-2])": _year_first,
    YEAR_LAST: _year_last,
    rf"{NAMED}(\d{{4}}|\d\d){CLOCK}|{MONTH}[-/ ]\d{{4}}": _named,
    r"(-?\d+ days?,? )?[-+]?\d+:[0-5]\d:[0-5]\d(\.\d+)?|-?P(\d+D)?T[\d.HMS]+": _durations,
    r"\d\d?(:[0-5]\d){1,2} ?[ap]m": _times_of_day,
    r"\d+:[0-5]\d(\.\d+)?": _two_parts,
}
