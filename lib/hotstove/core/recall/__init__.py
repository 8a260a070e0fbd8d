"""Which lessons to show, and when.

`compiler` builds the trigger index, `index_file` reads it, `matching` and `ranking` choose, and `delivery`
records the choice. Every prompt and tool hook imports these, so only `compiler` may import anything heavy.
"""

from hotstove.base.json_lines import JsonObject

Entry = JsonObject  # A lesson as the trigger index holds it: see compiler.compile_entry.
Due = tuple[Entry, str]  # A lesson, and the occasion on which it is due.

# The occasions: its trigger matches; its mistake is likely to come; its failure has just happened.
# Each has the lesson's budget to itself.
MATCH, AHEAD, FAILURE = "match", "ahead", "failure"
