"""`jupyter webmcp`, the stdio MCP server."""
