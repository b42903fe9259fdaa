//! How bots move, what they know of a match, and what they go for.
