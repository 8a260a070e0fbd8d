"""Codex CLI."""

SESSION_VARIABLE = "CODEX_SESSION_ID"
PROJECT_SETTINGS = (".codex/config.toml", ".codex/hooks.json")
