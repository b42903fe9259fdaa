//! The free polygons of a scene.

use std::ops::Range;

use crate::{Drawable, ShaderId, Vertex};

/// Convex polygons, each drawn as a fan. A scene has hundreds, so they share one list of corners.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Polygons {
    runs: Vec<(ShaderId, Range<usize>)>,
    vertices: Vec<Vertex>,
}

impl Polygons {
    /// With room for so many corners.
    pub fn with_capacity(corners: usize) -> Self {
        Self { runs: Vec::with_capacity(corners / 3), vertices: Vec::with_capacity(corners) }
    }

    /// Adds a polygon, unless it has under three corners or one that is not [`Drawable`].
    pub fn add(&mut self, shader: ShaderId, corners: impl IntoIterator<Item = Vertex>) {
        let first = self.vertices.len();
        self.vertices.extend(corners);
        match &self.vertices[first..] {
            corners @ [_, _, _, ..] if corners.iter().all(Vertex::is_drawable) => {
                self.runs.push((shader, first..self.vertices.len()));
            }
            _ => self.vertices.truncate(first),
        }
    }

    /// What each shows, and its corners.
    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (ShaderId, &[Vertex])> {
        self.runs.iter().map(|(shader, run)| (*shader, &self.vertices[run.clone()]))
    }

    /// How many corners they have in all.
    pub fn corners(&self) -> usize {
        self.vertices.len()
    }

    /// The first of them, as many as have no more than `corners` together.
    pub fn within(&self, corners: usize) -> Self {
        let runs = &self.runs[..self.runs.partition_point(|(_, run)| run.end <= corners)];
        let end = runs.last().map_or(0, |(_, run)| run.end);
        Self { runs: runs.to_vec(), vertices: self.vertices[..end].to_vec() }
    }
}

impl<C: IntoIterator<Item = Vertex>> FromIterator<(ShaderId, C)> for Polygons {
    fn from_iter<I: IntoIterator<Item = (ShaderId, C)>>(polygons: I) -> Self {
        let mut all = Self::default();
        polygons.into_iter().for_each(|(shader, corners)| all.add(shader, corners));
        all
    }
}
