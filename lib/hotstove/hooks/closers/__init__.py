"""What happens at Stop and session end once the transcript has been read. Each file defines

    def closing(store: Store, moment: Moment, now: float) -> str

and returns a short message for the person, or nothing.
"""
