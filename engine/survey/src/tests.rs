//! Surveys of made-up maps and of real ones.

mod limits;
mod maps;
mod moves;

use std::sync::Arc;

use glam::{Vec3, vec3};
use harena_collision::Contents;
use harena_formats::bsp::{self, Bsp, Form, Piece};
use harena_formats::entities;
use harena_navigation::{AreaContents, Navigation, Router, Travel, WayKind};

use crate::*;

/// A corner of a box, and the opposite one.
type Corners = [[i32; 3]; 2];

/// A made-up map that hangs in empty space.
struct Yard(bsp::Draft);

impl Yard {
    /// Has a spawn point at the origin, and nothing under it.
    fn empty() -> Self {
        let bounds = bsp::Bounds { min: Vec3::splat(-2048.0), max: Vec3::splat(2048.0) };
        let entity_text = r#"{ "classname" "worldspawn" }"#.to_owned();
        Self(bsp::Draft { bounds, dividers: Vec::new(), models: vec![Vec::new()], entity_text })
            .entity("info_player_deathmatch", &[("origin", "0 0 24")])
    }

    /// Has a floor at height 0, which reaches 256 units each way.
    fn new() -> Self {
        Self::empty().wall([[-256, -256, -512], [256, 256, 0]])
    }

    fn wall(self, corners: Corners) -> Self {
        self.filled(corners, Contents::SOLID)
    }

    fn filled(mut self, corners: Corners, contents: Contents) -> Self {
        self.0.models[0].push(brush(corners, contents));
        self
    }

    fn entity(mut self, class: &str, keys: &[(&str, &str)]) -> Self {
        let keys: String = keys.iter().map(|(key, value)| format!("\"{key}\" \"{value}\" ")).collect();
        self.0.entity_text += &format!("\n{{ \"classname\" \"{class}\" {keys}}}");
        self
    }

    /// Adds an entity in the shape of a box. Those shapes are numbered from 1.
    fn model(mut self, class: &str, corners: Corners, keys: &[(&str, &str)]) -> Self {
        let name = format!("*{}", self.0.models.len());
        self.0.models.push(vec![brush(corners, Contents::SOLID)]);
        self.entity(class, &[keys, &[("model", &name)]].concat())
    }

    fn try_survey(&self, progress: &Progress) -> Result<Draft, SurveyError> {
        survey_file(&self.0.to_bytes(), progress)
    }

    fn survey(&self) -> Router {
        router(self.try_survey(&Progress::default()).unwrap())
    }
}

fn brush(corners: Corners, contents: Contents) -> Piece {
    let [min, max] = corners.map(|corner| glam::IVec3::from(corner).as_vec3());
    Piece {
        form: Form::Brush(bsp::Bounds { min, max }, Vec::new()),
        contents: contents.bits(),
        surface_flags: 0,
    }
}

fn survey_file(bytes: &[u8], progress: &Progress) -> Result<Draft, SurveyError> {
    let bsp = Bsp::parse("map", bytes).unwrap();
    let entities = entities::parse("map", bsp.entity_text()).unwrap();
    survey(&CollisionMap::new("map", &bsp).unwrap(), &spawned(&entities, 0), progress)
}

fn router(draft: Draft) -> Router {
    Router::new(Arc::new(Navigation::new("map", draft).unwrap()))
}

/// Where a player stands on a floor at `height`.
fn on(x: i32, y: i32, height: i32) -> Vec3 {
    vec3(x as f32, y as f32, height as f32 + 24.125)
}

/// The moves of the route between two places, other than walking, if there is a route.
fn moves(router: &Router, from: Vec3, to: Vec3) -> Option<Vec<WayKind>> {
    let navigation = router.navigation();
    let (start, goal) = (navigation.area_at(from)?, navigation.area_at(to)?);
    router.time(start, Some(from), goal, Travel::DEFAULT)?;
    let kinds = router.follow(start, from, goal, Travel::DEFAULT).map(|way| navigation.way(way).kind);
    Some(kinds.filter(|&kind| kind != WayKind::Walk).collect())
}

fn contents_at(router: &Router, point: Vec3) -> AreaContents {
    let navigation = router.navigation();
    navigation.area(navigation.area_at(point).unwrap()).contents
}
