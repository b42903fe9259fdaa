//! Surveys of made-up maps and of real ones.
