//! UDP, name lookup and HTTP.
