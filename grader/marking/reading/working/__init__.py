"""Read a derivation of several lines into statements. None of it sees the key."""
