//! skin.
