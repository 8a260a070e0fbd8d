"""What opens a session besides lessons. Each file defines

    def opening(store: Store, moment: Moment, now: float, room: int) -> Answer | None

They are asked in the order of their names, for subagents too. `room` is what is left of the
characters that they share, and an answer that does not fit is dropped whole.
"""
