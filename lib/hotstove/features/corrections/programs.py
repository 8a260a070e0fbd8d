"""What is commonly known about the tools that rules name."""

# Whoever chooses one of a group for a job does not want another for it.
ALTERNATIVES = (
    "npm pnpm yarn bun",
    "pip uv poetry pipenv pdm conda",
    "jest vitest mocha",
    "pytest unittest",
    "black ruff yapf autopep8",
    "flake8 ruff pylint",
    "prettier biome",
    "eslint biome oxlint",
    "mypy pyright",
    "maven mvn gradle",
    "docker podman",
    "grep rg ripgrep",
    "python python3",
    "tabs spaces",
    "single double",
    "merge rebase squash",
    "english spanish portuguese french german japanese chinese korean",
)
_PROGRAMS = """
    ansible autopep8 awk biome brew bun bunx cargo cmake composer conda curl deno docker docker-compose
    dotnet eslint fd flake8 gh git gofmt gradle grep helm jest jq kubectl mocha mvn mypy npm npx oxlint pdm
    pip pip3 pipenv pipx pnpm podman poetry prettier psql pylint pyright pytest python3 rg rm rsync
    rubocop ruff sed ssh sudo terraform tox tsc uv uvx vitest wget yapf yarn"""
_SUBCOMMANDS = """
    add apply build check checkout ci clean clippy commit compose delete deploy destroy exec fmt format
    generate install lint merge publish pull push rebase reset restore run stash sync test up update vet"""
PROGRAMS = frozenset(_PROGRAMS.split())  # Recognised without backticks.
SUBCOMMANDS = frozenset(_SUBCOMMANDS.split())
# In prose, these are commands only after a word such as "run".
ALSO_WORDS = ("black", "bundle", "cat", "cd", "find", "go", "just", "make", "node", "python", "rake")
