//! Finds the areas and ways of a map that has no file of them.
