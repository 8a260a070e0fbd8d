"""What is kept from a conversation's new events. Each file defines

    def record(store: Store, stretch: Stretch, now: float) -> str | None

It runs inside a history transaction, is given each event exactly once, and may return a short
message for the person. One that raises is undone, and does not stop the rest.
"""
