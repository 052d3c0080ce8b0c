import outbox


class MemberVisited(outbox.Event, type="member.visited", version=1, keep=outbox.FOREVER):
    """A member came to the club."""

    card: str
