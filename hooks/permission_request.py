"""PermissionRequest. Registered only while friction mode is on."""

import sys

sys.path += sys.argv[2:]  # Under -I -S only the standard library is there; hook.sh names the rest.

from hotstove.hooks.startup import run

run("permission_request")
