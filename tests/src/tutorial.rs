//! The tutorial, followed as written.
