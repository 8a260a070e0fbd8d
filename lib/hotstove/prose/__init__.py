"""Reading what people write: prompts, Markdown and review reports."""
