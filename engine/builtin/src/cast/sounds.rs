//! Every sound of the stock modules and the map. The announcer is a pair of horns, with a call for each event.

mod instruments;
mod synth;

use self::instruments::*;
use self::synth::{Clip, noise, saw, sine, tone};
use crate::Files;

/// Names with spaces between, the peak level of each, and how to make one from its place in that list.
type Row = (&'static str, f32, fn(u8) -> Clip);

/// Makes each of several sounds a little higher than the one before.
fn step(take: u8) -> f32 {
    1.0 + 0.07 * f32::from(take)
}

#[rustfmt::skip]
const WEAPONS: &[Row] = &[
    ("change", 0.45, |_| latch(900.0)),
    ("noammo", 0.5, |_| clang(0.05, 1500.0) + clang(0.06, 1100.0).after(0.06)),
    ("weapon_hover", 0.03, |_| hum(55.0, 200.0).looped()),
    ("melee/fstatck", 0.7, |_| clang(0.4, 310.0) + crackle(1, 0.3).struck() + thump(0.2, 150.0)),
    ("melee/fstrun", 0.3, |_| (hum(140.0, 2500.0).throbbing([28.0; 2], 0.6) + roar(2, 3000.0) * 0.4).looped()),
    ("melee/fsthum", 0.07, |_| (hum(60.0, 500.0) + crackle(3, 1.1) * 0.06).looped()),
    ("machinegun/machgf1b machinegun/machgf2b machinegun/machgf3b machinegun/machgf4b", 0.5, |take| {
        blast(take * 2, 0.24, 170.0 + f32::from(take) * 5.0) + clang(0.05, 1250.0) * 0.2
    }),
    ("machinegun/ric1 machinegun/ric2 machinegun/ric3", 0.25, |take| {
        hiss(take, 0.09, [2400.0, 900.0]) * 2.0
            + tone(sine, 0.25, [3100.0 * step(take * 2), 1500.0]).struck() * 0.25
    }),
    ("machinegun/buletby1", 0.2, |_| whoosh(5, 0.16, [4200.0, 1200.0])),
    ("shotgun/sshotf1b", 0.85, |_| blast(10, 0.65, 135.0).echoing(0.25) + latch(620.0).after(0.5) * 0.25),
    ("grenade/grenlf1a", 0.7, |_| {
        thump(0.3, 260.0) + noise(12, 0.25).band([520.0, 210.0], 5.0).struck() * 3.0
            + latch(500.0).after(0.3) * 0.15
    }),
    ("grenade/hgrenb1a grenade/hgrenb2a", 0.45, |take| {
        clang(0.25, 560.0 * step(take * 2)) + thump(0.07, 240.0)
    }),
    ("rocket/rocklf1a", 0.8, |_| blast(14, 0.4, 110.0) + hiss(16, 0.9, [700.0, 2600.0]).faded(0.06, 0.0) * 2.2),
    ("rocket/rockfly", 0.4, |_| (roar(17, 420.0) + roar(18, 2200.0) * 0.2).looped()),
    ("rocket/rocklx1a proxmine/wstbexpl", 0.95, |take| {
        blast(20 + take, 1.5, 85.0 * step(take * 3)).echoing(0.3)
    }),
    ("lightning/lg_fire", 0.65, |_| {
        crackle(22, 0.5).struck() + zap(0.4, [900.0, 90.0]) * 0.6 + thump(0.3, 120.0)
    }),
    ("lightning/lg_hum", 0.4, |_| (crackle(23, 1.1) + hum(90.0, 1800.0) * 0.5).looped()),
    ("lightning/lg_hit lightning/lg_hit2 lightning/lg_hit3", 0.3, |take| crackle(24 + take, 0.2).struck()),
    ("railgun/railgf1a", 0.85, |_| {
        (zap(0.9, [2200.0, 70.0]) * 0.8 + blast(27, 0.35, 150.0) + clang(1.0, 880.0) * 0.3).echoing(0.3)
    }),
    ("railgun/rg_hum", 0.06, |_| hum(82.0, 420.0).throbbing([4.0; 2], 0.5).looped()),
    ("plasma/hyprbf1a", 0.65, |_| zap(0.2, [1100.0, 160.0]) + thump(0.12, 330.0)),
    ("plasma/lasfly", 0.1, |_| hum(330.0, 900.0).throbbing([19.0; 2], 0.7).looped()),
    ("plasma/plasmx1a", 0.5, |_| hiss(30, 0.3, [3400.0, 600.0]) + zap(0.15, [500.0, 120.0]) * 0.4),
    ("bfg/bfg_fire", 0.8, |_| zap(0.6, [420.0, 45.0]) + blast(32, 0.45, 100.0)),
    ("bfg/bfg_hum", 0.09, |_| hum(48.0, 300.0).throbbing([6.0; 2], 0.6).looped()),
    ("grapple/grapfire", 0.5, |_| thump(0.15, 280.0) + whoosh(34, 0.3, [900.0, 2800.0])),
    ("grapple/grappull", 0.2, |_| roar(35, 1700.0).throbbing([24.0; 2], 1.0).looped()),
    ("grapple/graphit nailgun/wnalimpm proxmine/wstbimpm", 0.4, |take| clang(0.22, 940.0 / step(take * 3))),
    ("nailgun/wnalimpl proxmine/wstbimpl proxmine/wstbimpd", 0.4, |take| {
        thump(0.12, 230.0) + hiss(36 + take, 0.1, [1300.0, 500.0])
    }),
    ("nailgun/wnalfire", 0.7, |_| blast(40, 0.35, 190.0) + clatter(41, 0.1)),
    ("proxmine/wstbfire", 0.6, |_| thump(0.25, 320.0) + latch(700.0) * 0.5),
    ("proxmine/wstbactv", 0.4, |_| chime(1760.0, 0.07, &[0, 0, 0, 5])),
    ("proxmine/wstbtick", 0.3, |_| bell(0.1, 1975.0) + Clip::default().after(0.4)),
    ("vulcan/vulcanf1b vulcan/vulcanf2b vulcan/vulcanf3b vulcan/vulcanf4b", 0.45, |take| {
        blast(44 + take * 2, 0.15, 140.0)
    }),
    ("vulcan/wvulfire", 0.2, |_| hum(190.0, 1600.0).throbbing([33.0; 2], 0.6).looped()),
    ("vulcan/wvulwind", 0.25, |_| {
        tone(saw, 0.9, [190.0, 45.0]).low([1600.0, 300.0]).throbbing([33.0, 6.0], 0.6).faded(0.01, 0.7)
    }),
];

#[rustfmt::skip]
const ITEMS: &[Row] = &[
    ("s_health", 0.4, |_| chime(880.0, 0.05, &[0, 7])),
    ("n_health", 0.5, |_| chime(660.0, 0.05, &[0, 4, 7])),
    ("l_health use_medkit", 0.45, |_| chime(523.0, 0.05, &[0, 4, 7, 12])),
    ("m_health", 0.55, |_| chime(392.0, 0.07, &[0, 7, 12, 16, 19, 24]) + thump(0.4, 120.0)),
    ("regen", 0.3, |_| thump(0.2, 130.0) + thump(0.25, 110.0).after(0.16)),
    ("holdable", 0.45, |_| latch(750.0) + chime(587.0, 0.08, &[0, 5]).after(0.1)),
    ("respawn1", 0.3, |_| whoosh(1, 0.4, [500.0, 3000.0]) + bell(0.4, 1175.0).after(0.25) * 0.4),
    ("poweruprespawn kamikazerespawn obelisk_respawn", 0.7, |take| {
        gong(1.6) + chime(294.0 * step(take * 2), 0.12, &[0, 7, 12])
    }),
    ("quaddamage", 0.75, |_| gong(1.5) + fanfare(&[(-12, 2), (-5, 2), (0, 6)])),
    ("damage3", 0.6, |_| (hum(58.0, 1100.0) + hum(87.0, 900.0)).driven(2.0).struck()),
    ("protect haste invisibility regeneration", 0.6, |take| {
        fanfare(&[(0, 1), ([7, 5, 3, 4][usize::from(take)], 1), (12, 3)])
    }),
    ("scout guard doubler ammoregen", 0.5, |take| chime(330.0 * step(take * 2), 0.08, &[0, 7, 14])),
    ("protect3 invul_impact_01 invul_impact_02 invul_impact_03", 0.5, |take| {
        bell(0.45, 233.0 * step(take)).throbbing([22.0; 2], 0.7)
    }),
    ("flight", 0.2, |_| roar(2, 800.0).looped()),
    ("wearoff", 0.4, |_| chime(622.0, 0.1, &[0, -5])),
    ("use_nothing", 0.3, |_| clang(0.08, 420.0)),
    ("invul_activate", 0.6, |_| tone(saw, 0.7, [80.0, 320.0]).low([400.0, 2400.0]).faded(0.1, 0.4)),
    ("invul_juiced", 0.7, |_| crackle(3, 0.9).faded(0.3, 0.3) + clatter(4, 0.5).after(0.5)),
    ("obelisk_hit_01 obelisk_hit_02 obelisk_hit_03", 0.55, |take| clang(0.6, 170.0 * step(take))),
    ("kam_explode", 0.95, |_| blast(5, 2.6, 60.0)),
    ("kam_explode_far", 0.6, |_| blast(5, 2.0, 50.0).low([300.0; 2])),
    ("kam_implode", 0.8, |_| whoosh(7, 0.5, [150.0, 2500.0]) + blast(8, 0.7, 70.0).after(0.3) * 0.5),
];

#[rustfmt::skip]
const PLAYER: &[Row] = &[
    ("footsteps/step1 footsteps/step2 footsteps/step3 footsteps/step4", 0.18, tread),
    ("footsteps/mech1 footsteps/mech2 footsteps/mech3 footsteps/mech4", 0.2, |take| {
        tread(take) + clang(0.09, 640.0 * step(take)).after(0.02) * 0.13
    }),
    ("footsteps/clank1 footsteps/clank2 footsteps/clank3 footsteps/clank4", 0.22, |take| {
        clang(0.18, 290.0 * step(take)) + thump(0.08, 150.0)
    }),
    ("footsteps/splash1 footsteps/splash2 footsteps/splash3 footsteps/splash4", 0.22, |take| splash(take, 0.3)),
    ("land1", 0.4, |_| thump(0.2, 130.0) + tread(5) + clang(0.12, 480.0) * 0.2),
    ("talk", 0.35, |_| bell(0.25, 1319.0)),
    ("gibsplt1", 0.8, |_| blast(6, 0.4, 120.0) + clatter(7, 0.45)),
    ("gibimp1 gibimp2 gibimp3", 0.25, |take| clang(0.2, 520.0 * step(take * 4))),
    ("watr_in watr_out", 0.45, |take| splash(8 + take, 0.8 - 0.3 * f32::from(take))),
    ("watr_un gurp1 gurp2", 0.35, |take| bubbles(10 + take, 0.5)),
    ("fry", 0.3, |_| crackle(13, 1.1).looped()),
    ("announcer/youwin", 0.7, |_| victory()),
    ("sarge/jump1", 0.25, |_| cry(0.13, [105.0, 135.0], UH) + hiss(14, 0.2, [3500.0, 5000.0]) * 0.5),
    ("sarge/pain100_1 sarge/pain75_1 sarge/pain50_1 sarge/pain25_1", 0.5, |take| {
        cry(0.18 + 0.08 * f32::from(take), [125.0 * step(take * 2), 90.0], if take < 2 { UH } else { AH })
            + clang(0.2, 390.0 * step(take)) * 0.6
    }),
    ("sarge/death1 sarge/death2 sarge/death3", 0.65, |take| {
        cry(0.9, [175.0 * step(take * 2), 42.0], [AH, OH, UH][usize::from(take)])
            + clatter(15 + take, 0.35).after(0.65)
    }),
    ("sarge/fall1", 0.6, |_| cry(0.25, [130.0, 75.0], OH) + thump(0.25, 120.0) + clatter(18, 0.1)),
    ("sarge/falling1", 0.55, |_| cry(1.6, [240.0, 110.0], AH)),
    ("sarge/drown", 0.5, |_| cry(0.8, [120.0, 50.0], OH).low([600.0; 2]) + bubbles(19, 0.8) * 0.5),
    ("sarge/gasp", 0.3, |_| whoosh(20, 0.45, [900.0, 1900.0])),
    ("sarge/taunt", 0.55, |_| {
        cry(0.18, [120.0, 140.0], AH) + cry(0.18, [120.0, 140.0], AH).after(0.22)
            + cry(0.5, [165.0, 115.0], AH).after(0.44)
    }),
];

/// Good news rises, and bad news falls.
#[rustfmt::skip]
const FEEDBACK: &[Row] = &[
    ("hit", 0.65, |_| bell(0.22, 988.0)),
    ("hit_teammate", 0.35, |_| zap(0.18, [150.0, 120.0])),
    ("three two one", 0.6, |take| thump(0.45, 120.0) + fanfare(&[([0, 2, 4][usize::from(take)], 2)])),
    ("prepare", 0.6, |_| fanfare(&[(0, 3), (0, 1), (0, 1), (7, 5)])),
    ("fight", 0.8, |_| gong(1.8) + fanfare(&[(7, 1), (12, 5)]) + crowd(2.0, AH) * 0.8),
    ("takenlead", 0.55, |_| fanfare(&[(0, 1), (4, 1), (7, 3)]) + crowd(1.2, AH) * 0.5),
    ("tiedlead teamstied", 0.5, |_| fanfare(&[(4, 2), (4, 3)])),
    ("lostlead", 0.5, |_| fanfare(&[(3, 1), (0, 1), (-5, 3)])),
    ("redleads", 0.55, |_| fanfare(&[(-5, 2), (0, 1), (2, 3)])),
    ("blueleads", 0.55, |_| fanfare(&[(7, 2), (12, 1), (14, 3)])),
    ("1_frag", 0.55, |_| fanfare(&[(12, 4)])),
    ("2_frags", 0.55, |_| fanfare(&[(9, 2), (9, 3)])),
    ("3_frags", 0.55, |_| fanfare(&[(7, 2), (7, 2), (7, 3)])),
    ("5_minute", 0.55, |_| gong(1.4)),
    ("1_minute", 0.6, |_| gong(1.0) + gong(1.4).after(0.5)),
    ("sudden_death", 0.7, |_| gong(1.4) + fanfare(&[(0, 3), (1, 3), (0, 5)])),
    ("excellent", 0.65, |_| fanfare(&[(7, 1), (12, 1), (16, 4)]) + crowd(1.5, AH)),
    ("impressive accuracy", 0.65, |_| fanfare(&[(5, 2), (12, 4)]) + crowd(1.5, OH)),
    ("humiliation", 0.6, |_| fanfare(&[(-2, 2), (-3, 2), (-4, 5)]) + crowd(1.4, OH).throbbing([5.0; 2], 0.7)),
    ("denied vote_failed", 0.5, |_| fanfare(&[(0, 1), (-6, 3)])),
    ("defense assist frags", 0.55, |take| fanfare(&[(2, 1), (7, 1), ([7, 9, 11][usize::from(take)], 3)])),
    ("voc_holyshit", 0.6, |_| crowd(1.6, OH)),
    ("vote_now", 0.45, |_| chime(440.0, 0.14, &[0, 5, 0])),
    ("vote_passed", 0.45, |_| chime(440.0, 0.1, &[0, 4, 7])),
    ("perfect youwin", 0.7, |_| victory()),
    ("youlose", 0.6, |_| fanfare(&[(3, 3), (2, 3), (0, 7)])),
];

#[rustfmt::skip]
const TEAMPLAY: &[Row] = &[
    ("flagcapture_yourteam", 0.7, |_| victory()),
    ("flagcapture_opponent", 0.6, |_| fanfare(&[(7, 2), (3, 2), (0, 5)]) + crowd(1.4, OH) * 0.7),
    ("flagreturn_yourteam", 0.5, |_| chime(392.0, 0.1, &[0, 7, 12])),
    ("flagreturn_opponent", 0.5, |_| chime(392.0, 0.1, &[7, 3, 0])),
    ("voc_you_flag", 0.6, |_| fanfare(&[(7, 1), (12, 1), (7, 1), (12, 3)])),
    ("voc_team_flag voc_team_1flag", 0.55, |_| fanfare(&[(0, 1), (7, 1), (9, 3)])),
    ("voc_enemy_flag voc_enemy_1flag voc_base_attack", 0.6, |_| fanfare(&[(6, 1), (0, 1), (6, 1), (0, 2)])),
    ("voc_red_returned voc_blue_returned", 0.45, |take| fanfare(&[([-5, 7][usize::from(take)], 3)])),
    ("voc_red_scores voc_blue_scores", 0.5, |take| fanfare(&[(0, 1), ([-5, 7][usize::from(take)], 3)])),
];

#[rustfmt::skip]
const REST: &[Row] = &[
    ("misc/menu1", 0.25, |_| bell(0.07, 1175.0)),
    ("misc/menu2", 0.25, |_| chime(784.0, 0.04, &[0, 7])),
    ("misc/menu3", 0.22, |_| chime(784.0, 0.04, &[0, -5])),
    ("misc/menu4", 0.25, |_| zap(0.2, [140.0, 110.0])),
    ("misc/w_pkup", 0.75, |_| latch(520.0) + clang(0.35, 1320.0).after(0.1) * 0.3),
    ("misc/am_pkup", 0.4, |_| clatter(1, 0.12) + thump(0.1, 200.0)),
    ("misc/ar1_pkup", 0.45, |_| clang(0.3, 1480.0)),
    ("misc/ar2_pkup", 0.55, |_| clang(0.3, 330.0) + clang(0.55, 495.0).after(0.09) + thump(0.2, 140.0)),
    ("misc/windfly", 0.5, |_| whoosh(2, 1.0, [300.0, 1200.0])),
    ("world/jumppad", 0.6, |_| {
        thump(0.25, 150.0) + tone(sine, 0.5, [130.0, 620.0]).struck() * 0.6 + hiss(3, 0.6, [600.0, 2800.0])
    }),
    ("world/telein", 0.5, |_| hiss(4, 0.7, [4000.0, 500.0]) + chime(523.0, 0.035, &[0, 5, 10, 15, 20]) * 0.6),
    ("world/teleout", 0.45, |_| hiss(5, 0.6, [500.0, 4000.0]) + chime(523.0, 0.035, &[20, 15, 10, 5, 0]) * 0.6),
    ("world/electro", 0.5, |_| crackle(6, 0.4).struck()),
    ("world/growl1", 0.7, |_| cry(1.3, [62.0, 44.0], OH)),
    ("le/bullet1 le/bullet2 le/bullet3", 0.07, |take| clang(0.12, 2700.0 * step(take))),
    ("le/shell1 le/shell2 le/shell3", 0.08, |take| clang(0.07, 1050.0 * step(take))),
    ("le/splat1 le/splat2 le/splat3", 0.15, |take| hiss(take, 0.12, [1200.0, 400.0])),
    ("movers/doors/dr1_strt movers/plats/pt1_strt", 0.4, |take| {
        latch(260.0) * 0.4 + whoosh(7 + take, 0.8, [160.0, 320.0]).throbbing([17.0; 2], 0.6) * 3.0
    }),
    ("movers/doors/dr1_end movers/plats/pt1_end", 0.45, |take| {
        thump(0.35, 100.0) + hiss(9 + take, 0.25, [700.0, 200.0])
    }),
    ("movers/switches/butn2", 0.4, |_| latch(440.0)),
    ("admin/slap", 0.6, |_| hiss(11, 0.12, [2200.0, 1200.0]) * 2.0 + thump(0.1, 220.0)),
    ("admin/whistle", 0.4, |_| tone(sine, 0.5, [2500.0, 2600.0]).throbbing([36.0; 2], 0.7).faded(0.02, 0.1)),
];

/// What the map's speakers repeat. They are faint, so as to hide nobody's steps.
#[rustfmt::skip]
const AMBIENCE: &[Row] = &[
    ("wind", 0.2, |_| wind().looped()),
    ("fire", 0.12, |_| fire().looped()),
    ("vortex", 0.035, |_| hum(55.0, 240.0).throbbing([2.0; 2], 0.4).looped()),
];

pub(super) fn add(files: &mut Files) {
    let folders = [
        ("weapons/", WEAPONS),
        ("items/", ITEMS),
        ("player/", PLAYER),
        ("feedback/", FEEDBACK),
        ("teamplay/", TEAMPLAY),
        ("harena/", AMBIENCE),
        ("", REST),
    ];
    for (folder, rows) in folders {
        for (names, peak, make) in rows {
            for (take, name) in (0..).zip(names.split(' ')) {
                files.add(format!("sound/{folder}{name}.wav"), make(take).to_wav(*peak));
            }
        }
    }
}

/// A heel and then a sole, in sand.
fn tread(take: u8) -> Clip {
    thump(0.09, 125.0 * step(take)) * 0.6
        + hiss(take, 0.08, [1100.0, 600.0])
        + hiss(take + 50, 0.13, [2600.0, 1600.0]).after(0.035) * 0.5
}

fn victory() -> Clip {
    fanfare(&[(0, 1), (4, 1), (7, 1), (12, 3), (7, 1), (12, 6)]) + crowd(2.2, AH)
}
