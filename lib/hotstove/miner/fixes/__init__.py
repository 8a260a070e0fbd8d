"""From a failure and a later success to a case: pair, diff, test for safety, hide what may not be shown."""
