"""An installed plugin, as its manifest describes it."""

import os
import re

import msgspec

from hotstove.base.documents import read_document
from hotstove.base.errors import HotstoveError
from hotstove.base.limits import CONFIG_BYTES


class Plugin(msgspec.Struct):
    name: str
    version: str
    repository: str | dict[str, str] = ""


def read_plugin(directory: str) -> Plugin:
    path = os.path.join(directory, ".claude-plugin", "plugin.json")
    try:
        plugin = msgspec.json.decode(read_document(path, CONFIG_BYTES), type=Plugin)
    except msgspec.DecodeError as error:
        raise HotstoveError(
            f"{path} is not a manifest: {error}.", "It needs a name and a version."
        ) from error
    # Both become parts of file names.
    if not re.fullmatch(r"\w[\w.-]{0,99}", plugin.name):
        raise HotstoveError(f"{path} has the name {plugin.name!r}.", "Use letters, digits, dots and hyphens.")
    if not re.fullmatch(r"\d+\.\d+\.\d+([+-][\w.+-]{1,100})?", plugin.version):
        remedy = "Use X.Y.Z, X.Y.Z+g<sha> or X.Y.Z+content.<hash>."
        raise HotstoveError(f"{path} has the version {plugin.version!r}.", remedy)
    return plugin
