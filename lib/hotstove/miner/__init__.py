"""Learns lessons from failed calls and their fixes, and measures their effect.

A mined lesson is a claim: in this scope, calls of this form fail with this error, and this change makes them
pass. `on_events` takes each new call through three folders:

    calls/      a call in normal form, and what went wrong in it
    fixes/      a failure paired with the call that fixed it, as a case
    claims/     cases tested against history, worded, and ranked

`check_output/` reads what linters and formatters print.
`revision` turns the result into a lesson, and `promotion` makes it the machine's if it holds in every
project. Other code uses only the modules of this folder:

    ahead          the part of a scan that needs no store, for a second process
    roots          the checkout in which a call ran
    recall         when a mined lesson is due
    failures       whether and why a shell call failed
    effect         counts, costs, deliveries, weeks and the holdout
    examples       the failures and fixes behind a lesson
    catalogue      mined lessons as the rows that `learn` and `review` list
    machine_facts  which lessons are about the machine, and so are never shared
    setup_faults   mistakes that a change of set-up can remove
    cured_forms    passes that only such a change explains
"""
