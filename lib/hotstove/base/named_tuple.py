"""`typing.NamedTuple`, for the tool hook: importing `typing` would add a tenth to its time."""

from collections import namedtuple

__all__ = ["NamedTuple"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NamedTuple
else:

    class _Maker(type):
        def __new__(cls, name, bases, members):
            declared = super().__new__(cls, name, (), members)
            if not bases:
                return declared
            fields = declared.__annotations__
            made = namedtuple(name, fields, defaults=[members[each] for each in fields if each in members])
            own = {key: value for key, value in members.items() if key not in fields}
            return type(name, (made,), own | {"__slots__": (), "__annotations__": fields})

    class NamedTuple(metaclass=_Maker):
        pass
