"""UserPromptSubmit."""

import gc
import sys

gc.disable()  # The process is over before it could matter.
# Under -I -S only the standard library is there. hook.sh names the rest; run by hand, the checkout has it.
sys.path += sys.argv[2:] or [__file__.replace("\\", "/").rpartition("/")[0] + "/../lib"]

from hotstove.hooks.boundary import run

run("user_prompt_submit")
