//! The `scenery` interface, for cgame.

use wasmtime::Result;

use super::bindings::geometry::Vec3;
use super::bindings::scenery as wit;
use super::geometry::finite;
use crate::host::{CgameHost, Checked};
use crate::sandbox::{Context, Engine};

impl<H: CgameHost + ?Sized, L> wit::Host for Context<H, L> {
    fn light_at(&mut self, point: Vec3) -> Result<Option<wit::Illumination>> {
        self.syscall("light-at", |Engine { host, .. }| {
            Ok(host.light_at(finite(point)?).map(|light| wit::Illumination {
                ambient: light.ambient.into(),
                directed: light.directed.into(),
                direction: light.direction.into(),
            }))
        })
    }

    fn may_see(&mut self, eye: Vec3, target: Vec3) -> Result<bool> {
        self.syscall("may-see", |Engine { host, .. }| host.may_see(finite(eye)?, finite(target)?))
    }

    fn project_decal(&mut self, outline: Vec<Vec3>, projection: Vec3) -> Result<Vec<Vec<Vec3>>> {
        self.syscall("project-decal", |Engine { host, .. }| {
            let outline = outline.into_iter().map(finite).collect::<Checked<Vec<_>>>()?;
            let pieces = host.project_decal(&outline, finite(projection)?).into_iter();
            Ok(pieces.map(|piece| piece.into_iter().map(Into::into).collect()).collect())
        })
    }

    fn entity_text(&mut self) -> Result<String> {
        self.syscall("entity-text", |engine| Ok(engine.host.entity_text().to_owned()))
    }
}
