"""Its folders in the store."""

FOLLOW_LESSONS = ("drafts",)
