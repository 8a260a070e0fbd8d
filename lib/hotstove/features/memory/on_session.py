"""What a session was about."""

from hotstove.core.storage.store import Store
from hotstove.features.memory import observations
from hotstove.features.memory.observation import id_of


def on_session(store: Store, session: str) -> str:
    seen = observations.get(store, id_of(session))
    return (seen.conclusion or seen.commit) if seen and not seen.forgotten else ""
