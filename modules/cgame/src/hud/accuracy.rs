//! How well the player has shot with each weapon, while `+acc` is held.

use glam::Vec2;
use harena_sdk::graphics::{Color, Rect};
use harena_shared::Weapon;

use super::{ACCENT, Align, BOARD, Canvas, MARGIN, MUTED, Style, figures, size};
use crate::Stage;

const ROW: Vec2 = Vec2::new(132.0, 18.0);

pub(super) fn draw(stage: &mut Stage, canvas: &mut Canvas) {
    if !stage.state.scores.accuracy_held {
        return;
    }
    let is_gun = |weapon| weapon != Weapon::GRAPPLING_HOOK && stage.registry.weapons.get(weapon).is_some();
    let rows: Vec<_> = stage
        .state
        .scores
        .accuracy
        .iter()
        .copied()
        .filter(|&(weapon, [shots, _])| shots > 0 && is_gun(weapon))
        .collect();
    let extent = ROW * Vec2::new(1.0, rows.len().max(1) as f32 + 1.4);
    let corner = Vec2::new(canvas.size.x - MARGIN - ROW.x, (canvas.size.y - extent.y) / 2.0);
    canvas.fill(Rect { position: corner, size: extent }, BOARD);
    canvas.fill(Rect { position: corner, size: ROW.with_y(2.0) }, ACCENT);

    let at = |x: f32, row: usize| corner + Vec2::new(x, (row as f32 + 0.7) * ROW.y);
    canvas.text(at(ROW.x / 2.0, 0), "Accuracy", Style::new(size::BODY, Align::Center));
    if rows.is_empty() {
        canvas.text(
            at(ROW.x / 2.0, 1),
            "No shots yet",
            Style::new(size::SMALL, Align::Center).colored(MUTED),
        );
    }
    for (row, (weapon, [shots, hits])) in (1..).zip(rows) {
        canvas.icon(at(14.0, row), 15.0, figures::weapon_icon(stage, weapon), Color::WHITE);
        let percent = (i64::from(hits) * 100 / i64::from(shots)).min(999);
        canvas.text(at(62.0, row), &format!("{percent}%"), Style::new(size::BODY, Align::Right));
        let style = Style::new(size::SMALL, Align::Right).colored(MUTED).within(60.0);
        canvas.text(at(ROW.x - 6.0, row), &format!("{hits} / {shots}"), style);
    }
}
