"""What a feature adds to a report, from its `on_status` or `on_why`."""

from typing import Any

from msgspec import Struct
from msgspec.structs import fields


class StatusRow(Struct):
    label: str
    lines: list[str]  # With none, the row says "none". A small screen shows only the first few.
    noun: str = "line"  # What each line is about, to count those that do not fit.


class ReportPart(Struct, kw_only=True):
    fields: dict[str, Any] = {}  # Its keys in the report's JSON, and on the web page.
    rows: list[StatusRow] = []  # For `status` at a terminal.
    notices: list[str] = []  # For `status`, things to act on; for `why`, further lines.
    has_data: bool = False  # The project is not empty.


class ReportWithParts(Struct, kw_only=True):
    parts: list[ReportPart] = []

    def fields(self) -> dict[str, Any]:
        """Its own and those of its parts, as its JSON has them."""
        own = {each.encode_name: getattr(self, each.name) for each in fields(self) if each.name != "parts"}
        return own | {name: value for part in self.parts for name, value in part.fields.items()}
