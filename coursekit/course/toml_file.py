"""A chapter's TOML files: read, translated, and held to the dataclass that each of their tables fills."""

import re
import tomllib
from dataclasses import MISSING, fields, is_dataclass
from pathlib import Path
from typing import Any, Literal, TypeVar, get_args, get_origin

from coursekit.course.content import ContentError
from coursekit.language import N_, _, translate

T = TypeVar("T")

TYPE_NAMES: dict[Any, str] = {
    str: N_("text in quotation marks"),
    bool: N_("true or false"),
    list: N_("a list in square brackets"),
    dict: N_("a table of keys and values"),
}


class _SchemaError(Exception):
    pass


class TomlFile:
    def __init__(self, file: Path) -> None:
        self.file = file
        try:
            self._text = file.read_text(encoding="utf-8-sig")
            self.tables = tomllib.loads(self._text)
        except OSError as error:
            raise ContentError(file, _("It cannot be read ({reason}).", reason=error.strerror)) from None
        except ValueError as error:
            reason = _("It is not valid TOML in UTF-8: {reason}.", reason=error)
            if isinstance(error, tomllib.TOMLDecodeError) and _is_due_to_backslash(error, self._text):
                reason += " " + _("TOML took a backslash for an escape. Put the text in 'single quotes'.")
            raise ContentError(file, reason) from None

    def read(self, name: str, shape: type[T]) -> T | ContentError:
        """Return the value called `name`, or the reason that it does not have this shape."""
        if name not in self.tables:
            return self.fault(name, _("The table [{name}] is missing.", name=name))
        try:
            return self._validated(self.tables[name], shape, name)
        except _SchemaError as error:
            return self.fault(name, str(error))

    def fault(self, name: str, reason: str) -> ContentError:
        heading = re.search(rf"""^[ \t]*\[["']?{re.escape(name)}["']?\]""", self._text, re.MULTILINE)
        return ContentError(self.file, reason, heading and self._text.count("\n", 0, heading.start()) + 1)

    def _validated(self, value: Any, shape: Any, key: str) -> Any:
        origin, arguments = get_origin(shape), get_args(shape)
        if origin is Literal:
            if value not in arguments:
                raise _SchemaError(_("{key} must be one of: {values}.", key=key, values=", ".join(arguments)))
            return value
        wanted = dict if is_dataclass(shape) else origin or shape
        if not isinstance(value, wanted):
            raise _SchemaError(_("{key} must be {type}.", key=key, type=_(TYPE_NAMES[wanted])))
        if origin is list:
            return [self._validated(item, arguments[0], key) for item in value]
        if origin is dict:
            return {
                name: self._validated(item, arguments[1], f"{key}.{name}") for name, item in value.items()
            }
        if wanted is dict:
            return self._as_dataclass(value, shape, key)
        return translate(value, str(self.file)) if isinstance(value, str) else value

    def _as_dataclass(self, table: dict[str, Any], shape: Any, key: str) -> Any:
        known = {item.name: item for item in fields(shape)}
        for name in table.keys() - known:
            raise _SchemaError(
                _(
                    "The key {key} is unknown. The keys are: {keys}.",
                    key=f"{key}.{name}",
                    keys=", ".join(known),
                )
            )
        for name, item in known.items():
            if name not in table and item.default is item.default_factory is MISSING:
                raise _SchemaError(_("The key {key} is missing.", key=f"{key}.{name}"))
        return shape(
            **{name: self._validated(table[name], known[name].type, f"{key}.{name}") for name in table}
        )


def _is_due_to_backslash(error: tomllib.TOMLDecodeError, text: str) -> bool:
    """Return whether this error goes away when the backslashes do. One that escapes a quotation mark stays."""
    try:
        tomllib.loads(re.sub(r'\\(?!")', "/", text.replace("\\\\", "//")))
    except tomllib.TOMLDecodeError as remaining:
        return str(remaining) != str(error)
    return True
