"""The formats of a task's values: finding one in a caller's words, and reading it back."""

from voicerag.tasks.formats.base import Context, Format, Found
from voicerag.tasks.formats.choices import Choice, YesNo
from voicerag.tasks.formats.codes import Code, Phone, spelled_out
from voicerag.tasks.formats.dates import Date
from voicerag.tasks.formats.emails import Email
from voicerag.tasks.formats.free_text import Text
from voicerag.tasks.formats.names import Name
from voicerag.tasks.formats.numbers import Number
from voicerag.tasks.formats.times import Time

__all__ = [
    "BUILT_IN",
    "Choice",
    "Code",
    "Context",
    "Date",
    "Email",
    "Format",
    "Found",
    "Name",
    "Number",
    "Phone",
    "Text",
    "Time",
    "YesNo",
    "spelled_out",
]

BUILT_IN: dict[str, type[Format]] = {
    "name": Name,
    "phone": Phone,
    "email": Email,
    "date": Date,
    "time": Time,
    "number": Number,
    "yes/no": YesNo,
    "text": Text,
}
