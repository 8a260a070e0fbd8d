"""An installed plugin. The client's folder knows how to read one."""

import msgspec

UNVERSIONED = "0.0.0+content."  # With a digest of its files, the version of a plugin that states none.


class Plugin(msgspec.Struct):
    name: str
    version: str
    repository: str | dict[str, str] = ""
    commit: str = ""  # That it was installed from, if it states no version.
