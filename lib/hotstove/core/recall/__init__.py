"""Which lessons to show, and when.

`compiler` builds the trigger index, `index_file` reads it, `matching` and `ranking` choose, and `delivery`
records the choice. Every prompt and tool hook imports these, so only `compiler` may import anything heavy.
"""
