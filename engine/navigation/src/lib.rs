//! The areas of a map, the ways between them, and routes.
