"""The one kind of error that users see."""


class SurefootError(Exception):
    """Something that the user can put right. The message names the cause and the fix."""
