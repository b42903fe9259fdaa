//! Made-up maps of two areas, west and east, with ways between them laid by hand.

use glam::{Vec3, vec3};
use harena_collision::{Bounds, Contents, SurfaceFlags};
use harena_formats::bsp::{self, Form, Piece};
use harena_navigation::{
    Area, AreaContents, AreaFlags, AreaId, Centis, Child, Draft, Navigation, Node, Presence, Travel, Way,
    WayKind,
};

use super::level::Level;
use crate::moves::Destination;

/// Where a walker starts: on the west floor, whose top is at height 0 and which ends at x = 0.
pub const START: Vec3 = vec3(-300.0, 0.0, 24.125);

pub struct Yard {
    models: Vec<Vec<Piece>>,
    entities: String,
    ways: Vec<Way>,
    /// Where the east floor begins, and its top.
    east: (f32, f32),
    /// Where the areas meet.
    pub border: f32,
    pub west_flags: AreaFlags,
    pub west_contents: AreaContents,
}

pub fn west() -> AreaId {
    AreaId::from_index(0)
}

pub fn east() -> AreaId {
    AreaId::from_index(1)
}

fn piece(min: [f32; 3], max: [f32; 3], contents: Contents) -> Piece {
    let form = Form::Brush(bsp::Bounds { min: min.into(), max: max.into() }, Vec::new());
    Piece { form, contents: contents.bits(), surface_flags: 0 }
}

impl Yard {
    /// The east floor lies beyond a bottomless `gap`, at `height`.
    pub fn new(gap: f32, height: f32) -> Self {
        let floors = [([-600.0, 0.0], 0.0), ([gap, gap + 600.0], height)];
        let floors =
            floors.map(|([from, to], top)| piece([from, -400.0, -600.0], [to, 400.0, top], Contents::SOLID));
        let yard = Self {
            models: vec![floors.into()],
            entities: "{ classname worldspawn }\n".into(),
            ways: Vec::new(),
            east: (gap, height),
            border: if height < 0.0 { 15.0 } else { gap - 15.0 },
            west_flags: AreaFlags::GROUNDED,
            west_contents: AreaContents::empty(),
        };
        // An area with no way out is no goal.
        let back = Way {
            from: east(),
            to: west(),
            ..yard.lay(WayKind::Teleport, yard.goal().origin + Vec3::X * 200.0, START)
        };
        Self { ways: vec![back], ..yard }
    }

    /// A place well onto the east floor.
    pub fn goal(&self) -> Destination {
        Destination { origin: vec3(self.east.0 + 200.0, 0.0, self.east.1 + 24.0), area: Some(east()) }
    }

    pub fn block(mut self, min: [f32; 3], max: [f32; 3], contents: Contents) -> Self {
        self.models[0].push(piece(min, max, contents));
        self
    }

    pub fn ladder(mut self, min: [f32; 3], max: [f32; 3]) -> Self {
        self.models[0]
            .push(Piece { surface_flags: SurfaceFlags::LADDER.bits(), ..piece(min, max, Contents::SOLID) });
        self.west_flags |= AreaFlags::LADDER;
        self
    }

    /// Adds an entity made of the next inline model.
    pub fn model(mut self, keys: &str, min: [f32; 3], max: [f32; 3]) -> Self {
        self.entities += &format!("{{ {keys} model \"*{}\" }}\n", self.models.len());
        self.models.push(vec![piece(min, max, Contents::SOLID)]);
        self
    }

    pub fn entity(mut self, keys: &str) -> Self {
        self.entities += &format!("{{ {keys} }}\n");
        self
    }

    /// Adds a way from west to east. Of two, the earlier is the quicker.
    pub fn way(mut self, kind: WayKind, start: [f32; 3], end: [f32; 3]) -> Self {
        self.ways.push(self.lay(kind, start.into(), end.into()));
        self
    }

    fn lay(&self, kind: WayKind, start: Vec3, end: Vec3) -> Way {
        let time = Centis(100 * self.ways.len() as u32 + 1);
        Way { from: west(), to: east(), start, end, time, kind, teams: Travel::empty() }
    }

    pub fn build(&self) -> Level {
        let bounds = bsp::Bounds { min: Vec3::splat(-9000.0), max: Vec3::splat(9000.0) };
        let (models, entity_text) = (self.models.clone(), self.entities.clone());
        let map = bsp::Draft { bounds, dividers: vec![8000.0], models, entity_text };
        let area = |center: Vec3, flags, contents| {
            let bounds = Bounds::new(center - vec3(400.0, 400.0, 0.0), center + Vec3::splat(400.0));
            Area { bounds, center, presence: Presence::all(), flags, contents }
        };
        let (front, back) = (Child::Area(east()), Child::Area(west()));
        let draft = Draft {
            nodes: vec![Node { normal: Vec3::X, distance: self.border, front, back }],
            areas: vec![
                area(START, self.west_flags, self.west_contents),
                area(self.goal().origin, AreaFlags::GROUNDED, AreaContents::empty()),
            ],
            ways: self.ways.clone(),
        };
        Level::new(&map.to_bytes(), |_, _| Navigation::new("yard", draft).unwrap())
    }
}
