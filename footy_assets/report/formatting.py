"""Number formatting shared by the commands and, through static/format.js, the pages."""

import math

# In units of the last digit, so that a tie rounds the same way whatever order its terms were summed in.
_TIE_TOLERANCE = 1e-7
_MAX_SCALED_VALUE = 1e9  # above this, scaling would lose digits


def format_number(value: float | None, number_format: str) -> str:
    """Format `value` by a `number_format` such as "+.3f" or ".1%".

    Unlike `format`, a tie rounds away from zero, a rounded zero has no sign, and None gives "".
    """
    if value is None:
        return ""
    if abs(value) >= _MAX_SCALED_VALUE:
        return format(value, number_format)
    scale = 10 ** int(number_format[-2]) * (100 if number_format.endswith("%") else 1)
    magnitude = math.floor(abs(value) * scale + 0.5 + _TIE_TOLERANCE) / scale
    return format(math.copysign(magnitude, value), number_format) if magnitude else format(0, number_format.lstrip("+"))
