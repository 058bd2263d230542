"""Names, options and remedies as the lab writes them."""

from collections.abc import Iterable
from typing import Any

from lib.kit import _

from ._dates import COMPACT

PHRASES = {
    ("encoding", "gb18030"): _("Read as Chinese Windows"),
    ("encoding", "cp1252"): _("Read as Western Windows"),
    ("encoding", "utf-16"): _("Read as Unicode text"),
    ("encoding", "utf-16-le"): _("Read as UTF-16 LE"),
    ("header", None): _("The first row is data"),
    ("header", 0): _("The first row holds the names"),
    ("decimal", ","): _("Read 1,5 as one and a half"),
    ("decimal", "."): _("The point is a decimal point"),
    ("thousands", ","): _("Read 1,200 as 1200"),
    ("thousands", "."): _("Read 1.200 as 1200"),
    ("thousands", None): _("Use no thousands separator"),
    ("skiprows", 1): _("Skip the top line"),
    ("skipfooter", 0): _("Keep the row"),
}


def remedy_words(remedy: dict[str, Any], offered: Iterable[dict[str, Any]] = ()) -> str:
    """What a button that sets these options does, among those `offered`. The last option is the one that matters."""
    *_others, option = remedy.items()
    match option:
        case "header", 0 if any("header" not in other for other in offered):
            # The doubt is about a later row.
            return _("Keep the row")
        case name, str() | int() | None as value if (name, value) in PHRASES:
            return PHRASES[name, value]
        case "skiprows", [row]:
            return _("Leave out row {row}", row=row + 1)
        case "skiprows" | "left_out", [*_rows]:
            return _("Leave out those rows")
        case "skiprows", count:
            return _("Skip the top {count} lines", count=count)
        case "skipfooter", _count:
            return _("Leave out the total")
        case "na_values", [*_earlier, word]:
            return _("Count “{word}” as blank", word=shorten(word, 24))
        case "dtype", _types:
            return _("Keep the column as text")
        case "sheet_name", name:
            return _("Read the sheet “{name}”", name=name)
        case "date_format", form:
            return date_order(form)
        case "not_dates", _name:
            return _("plain numbers")
        case "blank_strays", _form:
            return _("Count them as blank")
        case "numbered", _name:
            return _("Number them 0, 1, 2, … from the top")
        case "untick", _name:
            return _("Leave out the column")
        case "remedy", options:
            return remedy_words(options)
    return _("Read it anyway")


def date_order(form: str) -> str:
    if form in COMPACT:
        return _("dates, {pattern}", pattern=COMPACT[form])
    return {"%d": _("day first"), "%m": _("month first")}.get(form[:2], _("year first"))


def as_arguments(options: dict[str, Any]) -> list[str]:
    return [f"{name}={value!r}" for name, value in options.items()]


def shorten(text: str, length: int = 40) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def listed(names: Iterable[object]) -> str:
    quoted = [repr(shorten(str(name))) for name in names]
    first = ", ".join(quoted[:8])
    return _("{names} and {count} more", names=first, count=len(quoted) - 8) if quoted[8:] else first
