"""The MCP server. It offers the tools in every feature's mcp_tools.py."""
