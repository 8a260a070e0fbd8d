"""UserPromptSubmit."""

import sys

sys.path += sys.argv[2:]  # Under -I -S only the standard library is there; hook.sh names the rest.

from hotstove.hooks.startup import run

run("user_prompt_submit")
