"""The documents' dates as numbers, and the calendar bins that they fall in."""

import numpy as np

from mixlda_core.analysis.groups.columns import cached
from mixlda_core.corpus.records import Corpus
from mixlda_core.reading.metadata.iso_dates import cut_date, date_parts, iso_date, shown_date, shown_year, shown_years

#: Each calendar step's length in years.
YEARS_IN = {"year": 1, "5 years": 5, "decade": 10, "25 years": 25, "50 years": 50, "century": 100}
STEPS = ("day", "month", *YEARS_IN)


def bin_numbers(corpus: Corpus, step: str) -> np.ndarray:
    """Return each document's bin on an endless calendar; NaN if its date is missing or too vague for the step."""
    needed, code = {"day": (3, "D"), "month": (2, "M")}.get(step, (1, "Y"))
    dated = (each.date for each in corpus.documents)
    written = (cut_date(date, needed) if len(date_parts(date)) >= needed else "NaT" for date in dated)
    dates = cached(corpus, ("calendar", code), lambda: np.array(list(written), f"M8[{code}]"))
    numbers = np.where(np.isnat(dates), np.nan, dates.astype(np.int64))
    return (numbers + 1970) // YEARS_IN[step] if step in YEARS_IN else numbers


def bin_label(number: int, step: str) -> str:
    """Return the name of a calendar bin, such as 1848-12, 1840–1849 or 400–301 BC."""
    if step not in YEARS_IN:
        parts = date_parts(str(np.datetime64(number, "D" if step == "day" else "M")))
        return shown_date(iso_date(*parts)) or shown_year(0)
    years = YEARS_IN[step]
    return shown_years(number * years, (number + 1) * years - 1)


def in_years(corpus: Corpus) -> np.ndarray:
    """Return the middle of each document's day, month or year, in years; NaN if it has no date."""
    years, months, days = (bin_numbers(corpus, step) for step in ("year", "month", "day"))
    vague = np.where(np.isnan(months), years + 0.5, 1970 + (months + 0.5) / 12)
    # There is no year 0: 1 BC is followed by AD 1.
    return np.where(np.isnan(days), vague, 1970 + (days + 0.5) / 365.2425) + (years < 0)
