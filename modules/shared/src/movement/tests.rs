use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::yard::Yard;
use super::*;
use crate::{Animation, Buttons, Event, Powerup, Stat, Weapon, WeaponSpec};
use harena_sdk::SurfaceFlags;

/// Where the origin of a standing player is, over the floor.
const STANDING_HEIGHT: f32 = 24.125;

/// A player who starts at the middle of a yard, facing along X.
struct Athlete {
    yard: Yard,
    player: PlayerState,
    input: UserCommand,
    weapons: Weapons,
    items: Items,
    settings: Settings,
    frame: i32,
    outcome: Outcome,
    events: Vec<Event>,
    highest: f32,
}

impl Athlete {
    fn in_yard(yard: Yard) -> Self {
        let mut player = PlayerState {
            origin: Vec3::Z * STANDING_HEIGHT,
            gravity: 800,
            speed: 320,
            ground_entity: EntityId::WORLD.0.into(),
            ..PlayerState::default()
        };
        player.set_stat(Stat::HEALTH, 100);
        player.set_stat(Stat::MAX_HEALTH, 100);
        Self {
            yard,
            player,
            input: UserCommand::default(),
            weapons: Weapons::default(),
            items: Items::default(),
            settings: Settings::default(),
            frame: 8,
            outcome: Outcome::default(),
            events: Vec::new(),
            highest: 0.0,
        }
    }

    fn on_flat_ground() -> Self {
        Self::in_yard(Yard::flat())
    }

    fn press(&mut self, forward: i8, right: i8, up: i8) -> &mut Self {
        (self.input.forward, self.input.right, self.input.up) = (forward, right, up);
        self
    }

    fn wield(&mut self, weapon: Weapon, ammo: i32) {
        self.player.give_weapon(weapon);
        self.player.set_ammo(weapon, ammo);
        (self.player.weapon, self.input.weapon) = (weapon.0, weapon.0 as u8);
    }

    fn run_for(&mut self, milliseconds: i32) -> &mut Self {
        for _ in 0..milliseconds / self.frame {
            self.input.server_time += self.frame;
            let sequence = self.player.event_sequence;
            let movement = Movement {
                weapons: &self.weapons,
                items: &self.items,
                settings: self.settings,
                mask: solid_mask(&self.player),
                melee_hit: false,
            };
            self.outcome = movement.run(&mut self.player, self.input, &mut self.yard);
            self.events.extend(self.player.events_since(sequence).map(|(event, _)| event));
            self.highest = self.highest.max(self.height());
        }
        self
    }

    fn speed(&self) -> f32 {
        self.player.velocity.truncate().length()
    }

    fn height(&self) -> f32 {
        self.player.origin.z - STANDING_HEIGHT
    }

    fn count(&self, event: Event) -> usize {
        self.events.iter().filter(|seen| **seen == event).count()
    }
}

#[track_caller]
fn assert_near(actual: f32, expected: f32, tolerance: f32) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not within {tolerance} of {expected}");
}

#[test]
fn a_player_runs_at_320_in_any_direction_and_stops_without_input() {
    for right in [0, 127] {
        let mut ana = Athlete::on_flat_ground();
        assert_near(ana.press(127, right, 0).run_for(1000).speed(), 320.0, 1.0);
        assert_eq!(Animation::from_field(ana.player.legs_anim), Some(Animation::LegsRun));
        assert_eq!(ana.count(Event::FOOTSTEP), 3);
        assert_eq!(ana.press(0, 0, 0).run_for(500).speed(), 0.0);
    }
}

#[test]
fn rounding_at_125_frames_a_second_raises_a_jump() {
    let jump_height = |settings, frame| {
        let mut ana = Athlete { settings, frame, ..Athlete::on_flat_ground() };
        ana.press(0, 0, 127).run_for(1000).highest
    };
    let rounded = Settings::default();
    assert_near(jump_height(Settings { float_velocity: true, ..rounded }, 8), 45.56, 0.01);
    assert_near(jump_height(rounded, 8), 48.53, 0.01);
    assert_near(jump_height(rounded, 10), 45.56, 0.01);
    assert_near(jump_height(Settings { fixed_step: Some(8), ..rounded }, 40), 48.53, 0.01);
}

#[test]
fn holding_the_key_jumps_once() {
    let mut ana = Athlete::on_flat_ground();
    assert_eq!(ana.press(0, 0, 127).run_for(3000).count(Event::JUMP), 1);
}

#[test]
fn strafe_jumping_gains_speed_unless_the_server_forbids_it() {
    let speed_after_hops = |dm_flags| {
        let mut ana = Athlete::on_flat_ground();
        ana.settings.dm_flags = dm_flags;
        ana.press(127, 0, 0).run_for(500);
        for _ in 0..400 {
            let heading = angles::from_vector(ana.player.velocity).y;
            let lead = (315.0 / ana.speed()).min(1.0).acos().to_degrees();
            ana.input.angles[1] = angles::to_short(heading - lead + 45.0);
            let up = if ana.player.ground().is_some() { 127 } else { 0 };
            ana.press(127, 127, up).run_for(8);
        }
        ana.speed()
    };
    assert!(speed_after_hops(DmFlags::empty()) > 600.0);
    assert!(speed_after_hops(DmFlags::NO_BUNNY) < 330.0);
}

#[test]
fn a_stair_is_climbed_but_a_higher_ledge_is_a_wall_to_slide_along() {
    let run_at = |top| {
        let mut ana = Athlete::on_flat_ground();
        ana.yard.add([100.0, -900.0, 0.0], [900.0, 900.0, top]).entity = EntityId(70);
        ana.press(127, 127, 0).run_for(1000);
        assert_eq!(ana.outcome.touched, [EntityId(70)]);
        ana
    };
    let stair = run_at(17.0);
    assert_near(stair.height(), 17.0, 0.01);
    assert_eq!(stair.count(Event::STEP_16), 1);

    let ledge = run_at(19.0);
    assert_near(ledge.player.origin.x, 85.0, 0.2);
    assert!(ledge.player.origin.y < -200.0 && ledge.highest < 0.1);
}

#[test]
fn a_gentle_ramp_costs_no_speed_and_a_steep_one_cannot_be_climbed() {
    let run_up = |normal| {
        let mut ana = Athlete::on_flat_ground();
        ana.settings.float_velocity = true;
        ana.yard.add([50.0, -99.0, 0.0], [2000.0, 99.0, 2000.0]).cut(normal, [50.0, 0.0, 0.0]);
        ana.press(127, 0, 0).run_for(2000);
        ana
    };
    let gentle = run_up([-1.0, 0.0, 2.0]);
    assert_near(gentle.player.velocity.length(), 320.0, 0.5);
    assert!(gentle.height() > 200.0);
    assert!(run_up([-2.0, 0.0, 1.0]).highest < 40.0);
}

#[test]
fn a_player_stays_crouched_until_clear_of_a_low_ceiling() {
    let mut ana = Athlete::on_flat_ground();
    ana.yard.add([30.0, -99.0, 44.0], [130.0, 99.0, 99.0]);
    assert_near(ana.press(127, 0, -127).run_for(1000).speed(), 80.0, 1.0);

    ana.press(127, 0, 0).run_for(200);
    assert_eq!((ana.outcome.bounds, ana.player.view_height), (CROUCHING, CROUCH_VIEW_HEIGHT));
    ana.run_for(1000);
    assert_eq!((ana.outcome.bounds, ana.player.view_height), (STANDING, VIEW_HEIGHT));
}

#[test]
fn a_swimmer_rises_crosses_at_half_speed_and_leaps_onto_the_bank() {
    let mut ana = Athlete::on_flat_ground();
    ana.settings.float_velocity = true;
    ana.yard.add([-99.0, -99.0, 0.0], [400.0, 99.0, 200.0]).contents = Contents::WATER;
    ana.yard.add([400.0, -99.0, 0.0], [2000.0, 99.0, 204.0]);

    assert_near(ana.press(127, 0, 0).run_for(1200).speed(), 160.0, 1.0);
    assert_eq!((ana.outcome.water_level, ana.outcome.water_type), (WaterLevel::Under, Contents::WATER));
    ana.press(127, 0, 127).run_for(4000);
    assert_eq!((ana.count(Event::WATER_CLEAR), ana.outcome.water_level), (1, WaterLevel::Dry));
    assert_near(ana.height(), 204.0, 0.2);
}

#[test]
fn knockback_and_ice_take_away_the_grip() {
    let mut ana = Athlete::on_flat_ground();
    (ana.player.velocity.x, ana.player.move_time) = (500.0, 200);
    ana.player.set_move_flags(MoveFlags::TIME_KNOCKBACK, true);
    assert_eq!(ana.run_for(192).speed(), 500.0);
    assert_eq!(ana.run_for(600).speed(), 0.0);

    let mut bo = Athlete::on_flat_ground();
    bo.yard.add([-99.0, -99.0, 0.0], [900.0, 99.0, 1.0]).surface = SurfaceFlags::SLICK;
    (bo.player.origin.z, bo.player.velocity.x) = (STANDING_HEIGHT + 1.0, 500.0);
    assert_eq!(bo.run_for(1000).speed(), 500.0);
}

#[test]
fn longer_falls_land_harder() {
    for (height, event) in [(100.0, Event::FALL_SHORT), (300.0, Event::FALL_MEDIUM), (500.0, Event::FALL_FAR)]
    {
        let mut ana = Athlete::on_flat_ground();
        ana.player.origin.z += height;
        assert_eq!(ana.run_for(1400).events, [event]);
    }
}

#[test]
fn a_spectator_flies_through_players_and_noclip_through_walls() {
    let fly = |kind: MoveKind| {
        let mut ana = Athlete::in_yard(Yard::cluttered());
        (ana.player.move_kind, ana.player.origin.z) = (kind.wire(), 50.0);
        ana.input.angles[1] = angles::to_short(270.0);
        ana.press(127, 0, 0).run_for(2000).player.origin
    };
    assert!(fly(MoveKind::Spectator).abs_diff_eq(Vec3::new(0.0, -384.875, 50.0), 0.2));
    assert!(fly(MoveKind::Noclip).y < -500.0);
    assert_eq!(fly(MoveKind::Intermission), Vec3::Z * 50.0);
}

#[test]
fn a_grapple_pulls_to_just_short_of_the_hook() {
    let mut ana = Athlete::on_flat_ground();
    ana.player.grapple_point = Vec3::new(500.0, 0.0, 300.0);
    ana.player.set_move_flags(MoveFlags::GRAPPLE_PULL, true);
    assert!(ana.run_for(2000).player.origin.abs_diff_eq(Vec3::new(484.0, 0.0, 300.0), 1.0));
}

#[test]
fn the_dead_drop_their_weapon_and_ignore_input() {
    let mut ana = Athlete::on_flat_ground();
    ana.wield(Weapon::SHOTGUN, 5);
    ana.player.move_kind = MoveKind::Dead.wire();
    ana.player.set_stat(Stat::HEALTH, 0);
    ana.input.angles = [5000; 3];
    ana.press(127, 0, 127).run_for(500);
    assert_eq!((ana.speed(), ana.highest, ana.player.view_angles), (0.0, 0.0, Vec3::ZERO));
    assert_eq!((ana.player.weapon(), ana.outcome.bounds), (Weapon::NONE, DEAD));
}

#[test]
fn looking_past_straight_down_leaves_no_slack_on_the_way_back() {
    let mut ana = Athlete::on_flat_ground();
    ana.input.angles[0] = 20000;
    assert_eq!(ana.run_for(8).player.view_angles.x, angles::from_short(16000));
    ana.input.angles[0] = 19000;
    assert_eq!(ana.run_for(8).player.view_angles.x, angles::from_short(15000));
}

#[test]
fn a_mods_weapon_is_raised_fired_at_its_own_rate_and_runs_dry() {
    let mut ana = Athlete::on_flat_ground();
    let cannon = Weapon::custom(0);
    ana.weapons.insert(cannon, WeaponSpec { ammo_per_shot: 2, ..WeaponSpec::gun("Cannon", 300) });
    ana.wield(cannon, 5);
    ana.player.weapon = Weapon::GAUNTLET.0;
    ana.input.buttons = Buttons::ATTACK.bits();

    assert_eq!(ana.run_for(456).events, [Event::CHANGE_WEAPON]);
    ana.run_for(700);
    assert_eq!(ana.events[1..], [Event::FIRE_WEAPON, Event::FIRE_WEAPON, Event::NO_AMMO]);
    assert_eq!(ana.player.ammo(cannon), 1);
}

#[test]
fn haste_quickens_firing() {
    let shots = |haste| {
        let mut ana = Athlete::on_flat_ground();
        ana.wield(Weapon::MACHINEGUN, WeaponSpec::ENDLESS_AMMO);
        ana.player.set_powerup(Powerup::HASTE, haste);
        ana.input.buttons = Buttons::ATTACK.bits();
        ana.run_for(1000).count(Event::FIRE_WEAPON)
    };
    assert_eq!([shots(0), shots(30_000)], [10, 14]);
}

#[test]
fn a_medkit_is_kept_until_it_would_help() {
    let mut ana = Athlete::on_flat_ground();
    ana.player.set_stat(Stat::HOLDABLE_ITEM, ana.items.by_name("medkit").unwrap().0);
    ana.player.set_stat(Stat::HEALTH, 125);
    ana.input.buttons = Buttons::USE_HOLDABLE.bits();
    assert_eq!(ana.run_for(100).events, []);

    ana.player.set_stat(Stat::HEALTH, 124);
    assert_eq!(ana.run_for(100).events, [Event::using(crate::Holdable::MEDKIT)]);
    assert_eq!(ana.player.stat(Stat::HOLDABLE_ITEM), 0);
}

#[test]
fn a_stale_command_does_nothing_and_a_late_one_moves_a_second() {
    let mut ana = Athlete::on_flat_ground();
    ana.player.command_time = 100;
    assert_eq!(ana.press(127, 0, 0).run_for(96).player.origin.x, 0.0);
    ana.input.server_time = 60_000;
    assert_near(ana.run_for(8).player.origin.x, 310.0, 10.0);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 32,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_input_puts_a_player_inside_a_wall(
        float_velocity: bool,
        moves in prop::collection::vec((any::<[i8; 3]>(), any::<[i32; 3]>(), 1..250, any::<[i8; 3]>()), 40),
    ) {
        let mut ana = Athlete::in_yard(Yard::cluttered());
        ana.settings.float_velocity = float_velocity;
        for ([forward, right, up], angles, frame, shove) in moves {
            (ana.input.angles, ana.frame) = (angles, frame);
            ana.player.velocity += Vec3::from(shove.map(f32::from)) * 4.0;
            ana.press(forward, right, up).run_for(frame * 5);

            let origin = ana.player.origin;
            prop_assert!(origin.is_finite() && ana.player.velocity.is_finite());
            let place = Sweep::new(origin, origin, ana.outcome.bounds, mask::PLAYER_SOLID);
            prop_assert!(!ana.yard.cast(place, EntityId(0)).start_solid, "stuck at {origin}");
            prop_assert!(origin.truncate().abs().max_element() < 400.0 && origin.z > 0.0, "escaped to {origin}");
        }
    }
}
