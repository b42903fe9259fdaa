//! Packs the light of all charts into a map's lightmaps.

use std::cmp::Reverse;

use glam::{USizeVec2, Vec2, Vec3};
use harena_formats::bsp::{LIGHTMAP_SIZE, Lightmap};

use super::chart::{Chart, Lattice};
use super::faces::Face;

pub struct Atlas {
    pub pages: Vec<Lightmap>,
}

/// The room that is left on one row of charts.
struct Shelf {
    page: usize,
    corner: USizeVec2,
}

impl Atlas {
    /// Also tells `faces` where their light is, and gives their corners the light that falls on them.
    pub fn pack(light: &[Lattice<Vec3>], charts: &[Chart], faces: &mut [Face]) -> Self {
        let mut order: Vec<_> = (0..light.len()).collect();
        order.sort_by_key(|&chart| Reverse(light[chart].counts.y));
        let (mut atlas, mut places) = (Self { pages: Vec::new() }, vec![(0, Vec2::ZERO); light.len()]);
        let (mut shelves, mut filled) = (Vec::<Shelf>::new(), Vec::<usize>::new());
        for chart in order {
            // A border repeats the outermost texels, since filtering reaches a little way past a face's edge.
            let size = light[chart].counts + 2;
            if shelves.iter().all(|shelf| shelf.corner.x + size.x > LIGHTMAP_SIZE) {
                let page =
                    filled.iter().position(|rows| rows + size.y <= LIGHTMAP_SIZE).unwrap_or_else(|| {
                        atlas.pages.push([0; _]);
                        filled.push(0);
                        filled.len() - 1
                    });
                shelves.push(Shelf { page, corner: USizeVec2::new(0, filled[page]) });
                filled[page] += size.y;
            }
            let shelf = shelves.iter_mut().find(|shelf| shelf.corner.x + size.x <= LIGHTMAP_SIZE);
            let shelf = shelf.expect("one has room");
            atlas.draw(shelf, &light[chart]);
            places[chart] = (shelf.page as u16, shelf.corner.as_vec2() + 1.5);
            shelf.corner.x += size.x;
        }
        for face in faces {
            let Some(chart) = face.chart else { continue };
            face.lightmap = Some(places[chart].0);
            for corner in &mut face.corners {
                let place = charts[chart].place(corner.position);
                let exposed = charts[chart].spot(place, f32::INFINITY).map_or(place, |spot| spot.place);
                let [red, green, blue] = bytes(light[chart].sample(exposed));
                corner.lightmap = (places[chart].1 + place / light[chart].step) / LIGHTMAP_SIZE as f32;
                corner.color = [red, green, blue, u8::MAX];
            }
        }
        atlas
    }

    fn draw(&mut self, shelf: &Shelf, light: &Lattice<Vec3>) {
        let texels = self.pages[shelf.page].as_chunks_mut().0;
        for (x, y) in (0..light.counts.y + 2).flat_map(|y| (0..light.counts.x + 2).map(move |x| (x, y))) {
            let from = USizeVec2::new(x, y).clamp(USizeVec2::ONE, light.counts) - 1;
            texels[(shelf.corner.y + y) * LIGHTMAP_SIZE + shelf.corner.x + x] =
                bytes(light.values[from.y * light.counts.x + from.x]);
        }
    }
}

fn bytes(light: Vec3) -> [u8; 3] {
    light.to_array().map(|part| (part + 0.5) as u8)
}
