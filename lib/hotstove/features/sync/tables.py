"""What a backup does not bring to another machine. The SQL is in replica.py."""

NOT_MERGED = ("sync_records", "sync_agreed")  # Each machine has its own exchange with the server.
