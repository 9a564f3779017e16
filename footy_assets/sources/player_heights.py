"""Parse players' heights, including those that a spreadsheet has converted to dates."""

import pandas as pd

from footy_assets.errors import InputError

_HEIGHT_RANGE_INCHES = (55, 90)
_FEET = (5, 6, 7)
_MONTH_NAMES = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")


def parse_heights(heights: pd.Series, label: str) -> pd.Series:
    """Return `heights` in inches, from `6-2`, `6'2"`, `74` or a date. `label` names the file in errors."""
    distinct = pd.Series(heights.dropna().unique(), dtype=object)
    parts = distinct.str.extract(r"^(?:(\d)\s*[-'’]\s*)?(\d+(?:\.\d+)?)[\"”]?$").astype(float)
    inches = (parts[0].fillna(0) * 12 + parts[1]).fillna(_parse_dates(distinct))
    if len(invalid := distinct[~inches.between(*_HEIGHT_RANGE_INCHES)]):
        raise InputError(
            f"{label}: player_height has '{invalid.iloc[0]}', which is not a height or is ambiguous. "
            "Write heights as 6-2 or as 74, or download the file again."
        )
    return heights.map(dict(zip(distinct, inches, strict=True))).astype(float)


def _parse_dates(cells: pd.Series) -> pd.Series:
    """Return the inches of the `cells` that are dates, and null for the others.

    A spreadsheet turns 6-2 into June 2 or, in a day-first locale, February 6. The locale is the one under which all the
    dates are heights; if both are, only dates that read the same either way convert. 6-0 becomes June 2000 in both.
    """
    month_numbers = {name: number for number, name in enumerate(_MONTH_NAMES, start=1)}
    iso = cells.str.extract(r"^(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d)").astype(float)
    month = cells.str.lower().str.extract(r"([a-z]{3})", expand=False).map(month_numbers).astype(float)
    day = cells.str.extract(r"(\d+)", expand=False).astype(float).where(month.notna())
    month, day = month.fillna(iso["month"]), day.fillna(iso["day"].mask(iso["year"] == 2000, 0))

    has_day = day > 0
    readings = [
        (12 * feet + inches).where(has_day, 12 * month)
        for feet, inches in ((month, day), (day, month))
        if (feet.isin(_FEET) & (inches < 12))[has_day].all()
    ]
    return readings[0].where(readings[0] == readings[-1]) if readings else pd.Series(float("nan"), index=cells.index)
