"""One call: its steps in normal form, and what went wrong in it. The tool hook imports these."""
