//! What a frame held, for `r_speeds`.

use std::fmt;

/// What went into one frame.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Counts {
    /// Scenes, and the views through their mirrors and portals.
    pub views: usize,
    /// Surfaces of the map and of its inline models.
    pub surfaces: usize,
    /// Entities that were in view.
    pub entities: usize,
    /// Dynamic lights.
    pub lights: usize,
    /// Triangles, counting each pass.
    pub triangles: usize,
    /// Draw calls.
    pub draws: usize,
    /// The part of the map that the eye was in, if it was in any.
    pub cluster: Option<usize>,
}

impl fmt::Display for Counts {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { views, surfaces, entities, lights, triangles, draws, cluster } = self;
        write!(out, "{views} views, {surfaces} surfaces, {entities} entities, {lights} lights, ")?;
        write!(out, "{triangles} triangles, {draws} draws")?;
        cluster.map_or(Ok(()), |cluster| write!(out, ", cluster {cluster}"))
    }
}
