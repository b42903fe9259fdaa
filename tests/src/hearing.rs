//! Sound and cinematics, through the whole client.
