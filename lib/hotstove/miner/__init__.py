"""Learns lessons from failed commands and their fixes, and measures their effect.

Other code uses only the modules of this folder, and not those of cli/, mining/ or shell/:

    recall      when a mined lesson is due, and how many a conversation may get
    failures    whether and why a shell call failed
    effect      counts, deliveries, weeks and the holdout
    examples    the failures and fixes behind a lesson
    catalogue   mined lessons as the rows that `learn` lists

The other files are callbacks, as in a feature: see core/extensions.py.
"""
