"""The MCP server. A tool is a function of `reading` or `writing`; its docstring is what the model reads."""
