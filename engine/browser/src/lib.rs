//! Lists of servers: local, internet and favourite.
