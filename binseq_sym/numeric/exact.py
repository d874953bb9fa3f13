"""Users' numbers, read exactly."""

import re
from decimal import Decimal
from fractions import Fraction
from numbers import Rational
from typing import SupportsFloat, TypeAlias

Number: TypeAlias = str | SupportsFloat
"""Text such as "0.3" or "3/10"; an int, float, Fraction or Decimal; or a sympy or numpy number."""

MAX_DIGITS = 1000
MAX_EXPONENT = 10_000
_DECIMAL = r"(?:\d+\.?\d*|\.\d+)(?:[eE](?P<exponent>[-+]?\d+))?"
_NUMBER = re.compile(rf"[-+]?(?:{_DECIMAL}|\d+/0*[1-9]\d*)", re.ASCII)


def rational(value: object, name: str) -> Fraction:
    """`value` as a fraction; a float means the decimal that it prints as. `name` is for the error message.

    >>> rational(0.1, "a"), rational("1/3", "a"), rational("2e-3", "a")
    (Fraction(1, 10), Fraction(1, 3), Fraction(1, 500))
    """
    if isinstance(value, Rational) and not isinstance(value, bool):
        return Fraction(int(value.numerator), int(value.denominator))
    text = str(value).strip()
    match = _NUMBER.fullmatch(text)
    if not match:
        raise ValueError(f"{name} must be a finite number, such as 0.3 or 3/10, not {text[:40]!r}")
    if len(text) > MAX_EXPONENT or abs(Decimal(match["exponent"] or 0)) > MAX_EXPONENT:
        raise ValueError(f"{name} has more than {MAX_EXPONENT:,} digits")
    top, _, bottom = text.partition("/")
    return Fraction(Decimal(top)) / Fraction(Decimal(bottom)) if bottom else Fraction(Decimal(top))


def whole(value: object, name: str, least: int, most: int) -> int:
    """`value` as an integer from `least` to `most`.

    >>> whole("1e3", "n", 1, 10**18)
    1000
    """
    if type(value) is int and least <= value <= most:
        return value
    number = rational(value, name)
    if number.denominator != 1 or not least <= number <= most:
        shown = f", not {str(value)[:40]}" if abs(number) < 10**40 else ""
        raise ValueError(f"{name} must be a whole number from {least:,} to {most:,}{shown}")
    return int(number)
