"""How subagents, skills and tool calls fared."""
