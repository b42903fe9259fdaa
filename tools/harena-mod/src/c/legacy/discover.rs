//! Which files make each module.
//!
//! A module is found by its main file. Its sources are those in the manifest, or else those in the bytecode
//! assembler's list, or else the files around the main file.

use std::collections::BTreeSet;

use anyhow::{Result, bail, ensure};
use harena_console::ModuleKind;

use crate::c::settings::{Overrides, Settings};
use crate::tree::{Tree, folder, matches, name};
use crate::{KINDS, files, manifest};

/// Bytecode's own C library, and the client of a rankings service that is long gone.
const NEVER: [&str; 6] =
    ["bg_lib.c", "g_rankings.c", "ui_login.c", "ui_rank*.c", "ui_signup.c", "ui_specifyleague.c"];

/// Part of some releases, and a dead duplicate in others.
const DOUBTFUL: [&str; 4] = ["cg_particles.c", "g_mem.c", "ui_loadconfig.c", "ui_saveconfig.c"];

/// How to build one module.
#[derive(Debug)]
pub struct Plan {
    pub kind: ModuleKind,
    pub sources: Vec<String>,
    /// Files that are linked only if they define something that the sources lack.
    pub spares: Vec<String>,
    pub settings: Settings,
}

/// A plan for each module that the tree has.
pub fn plans(tree: &Tree, overrides: &Overrides) -> Result<Vec<Plan>> {
    let mut plans = Vec::new();
    for kind in KINDS {
        let settings = overrides.settings(kind);
        let (sources, spares) = match &settings.sources {
            Some(sources) => (sources.clone(), Vec::new()),
            None => Layout::find(tree, kind, &settings)?.map(|layout| layout.files()).unwrap_or_default(),
        };
        plans.extend(Plan::new(kind, sources, spares, settings));
    }
    let game = overrides.settings(ModuleKind::Game);
    if plans.is_empty() && game.sources.is_none() {
        plans.extend(Plan::new(ModuleKind::Game, lone_module(tree), Vec::new(), game));
    }
    ensure!(
        !plans.is_empty(),
        "found no module in {}: there is no g_main.c, cg_main.c or ui_main.c to build. \
         If the files have other names, list them in {}; a mod for the C SDK gives its name there, in [mod]",
        tree.root.display(),
        manifest::FILE
    );
    Ok(plans)
}

impl Plan {
    fn new(kind: ModuleKind, sources: Vec<String>, spares: Vec<String>, settings: Settings) -> Option<Self> {
        let mut seen: BTreeSet<String> = settings.exclude.iter().cloned().collect();
        let [sources, spares] = [sources, spares].map(|mut files| {
            files.retain(|file| seen.insert(file.clone()));
            files
        });
        (!sources.is_empty()).then_some(Self { kind, sources, spares, settings })
    }
}

/// Every C file, if exactly one of them has the entry point.
fn lone_module(tree: &Tree) -> Vec<String> {
    let has_entry = |file: &&str| {
        let text = files::read_text(&tree.root.join(file)).unwrap_or_default();
        text.split("vmMain").skip(1).any(|rest| rest.trim_start().starts_with('('))
    };
    let sources = || tree.named("*.c").filter(|file| !is_any(&NEVER, file));
    if sources().filter(has_entry).count() == 1 { sources().map(str::to_owned).collect() } else { Vec::new() }
}

/// A module in a tree that is laid out like Quake III's.
struct Layout<'a> {
    tree: &'a Tree,
    kind: ModuleKind,
    main: &'a str,
    team_arena: bool,
}

impl<'a> Layout<'a> {
    fn find(tree: &'a Tree, kind: ModuleKind, settings: &Settings) -> Result<Option<Self>> {
        let team_arena = settings.defines.iter().any(|text| text.split('=').next() == Some("MISSIONPACK"));
        let main_name = match kind {
            ModuleKind::Game => "g_main.c",
            ModuleKind::Cgame => "cg_main.c",
            ModuleKind::Ui => "ui_main.c",
        };
        // Most trees have both sets of menus. Team Arena's are those that run menu scripts.
        let is_other_ui = |main: &str| {
            let runs_scripts = !tree.matching(&format!("{}ui_shared.c", folder(main))).is_empty();
            kind == ModuleKind::Ui && runs_scripts != team_arena
        };
        let mains = tree.named(main_name).filter(|main| !settings.exclude.iter().any(|file| file == main));
        let mut mains: Vec<_> =
            mains.map(|main| ((main.matches('/').count(), is_other_ui(main)), main)).collect();
        mains.sort();
        match mains[..] {
            [(rank, first), (next_rank, second), ..] if rank == next_rank => bail!(
                "both {first} and {second} could start the {kind} module: build the folder above only one \
                 of them, or exclude the other in {}",
                manifest::FILE
            ),
            _ => Ok(mains.first().map(|&(_, main)| Self { tree, kind, main, team_arena })),
        }
    }

    /// The sources and the spares.
    fn files(&self) -> (Vec<String>, Vec<String>) {
        let around = self.around();
        let lists = self.tree.named("*.q3asm").filter_map(|list| self.listed(list));
        // Trees keep old lists, which lack the newer files.
        let sources = lists.max_by_key(Vec::len).unwrap_or_else(|| {
            around.iter().copied().filter(|file| !self.is_doubtful(file)).collect::<Vec<_>>()
        });
        let owned = |files: Vec<&str>| files.into_iter().map(str::to_owned).collect();
        (owned(sources), owned(around))
    }

    /// The main file's neighbours, and the shared code from other folders.
    fn around(&self) -> Vec<&'a str> {
        let (foreign, shared): (&[&str], &[&str]) = match self.kind {
            ModuleKind::Game => (&["cg_*", "ui_*"], &["g_syscalls.c"]),
            ModuleKind::Cgame => (&["g_*", "ai_*", "ui_*"], &["cg_syscalls.c", "ui_shared.c"]),
            ModuleKind::Ui => (&["g_*", "ai_*", "cg_*"], &["ui_syscalls.c"]),
        };
        let mut found: Vec<&str> = self.tree.named("*.c").collect();
        found.retain(|file| folder(file) == folder(self.main) && !is_any(foreign, file));
        let both_games = self.tree.named("bg_*.c").map(name);
        let names = shared.iter().copied().chain(["q_math.c", "q_shared.c"]).chain(both_games);
        found.extend(names.filter_map(|name| self.nearest(name)));
        found.retain(|file| !is_any(&NEVER, file));
        found
    }

    fn is_doubtful(&self, file: &str) -> bool {
        let is_shared = is_any(&["bg_*"], file) && folder(file) != folder(self.main);
        is_any(&DOUBTFUL, file)
            || match self.kind {
                ModuleKind::Game => false,
                ModuleKind::Cgame if is_any(&["cg_newdraw.c", "ui_shared.c"], file) => !self.team_arena,
                ModuleKind::Cgame => {
                    is_shared && !is_any(&["bg_misc.c", "bg_pmove.c", "bg_slidemove.c"], file)
                }
                ModuleKind::Ui => is_shared && !is_any(&["bg_misc.c"], file),
            }
    }

    /// The files in an assembler's list, if it is for this module and all of them exist.
    fn listed(&self, list: &str) -> Option<Vec<&'a str>> {
        let text = files::read_text(&self.tree.root.join(list)).ok()?.to_ascii_lowercase();
        let for_team_arena = text.contains("missionpack") || is_any(&["*_ta.*", "*_mp.*"], list);
        let lines = text.lines().map(|line| line.split("//").next().unwrap_or_default().trim());
        let entries = lines.filter(|line| !line.starts_with('-')).flat_map(str::split_whitespace);
        let names =
            entries.map(|entry| format!("{}.c", name(entry.trim_matches('"')).trim_end_matches(".asm")));
        let found: Vec<&str> = names
            .filter(|name| !is_any(&NEVER, name))
            .map(|name| self.nearest(&name))
            .collect::<Option<_>>()?;
        // The two sets of menus share file names, so a list for one would also find files of the other.
        let mixes_menus = self.kind == ModuleKind::Ui
            && found.iter().any(|file| {
                is_any(&["ui_*"], file)
                    && !is_any(&["ui_syscalls.c"], file)
                    && folder(file) != folder(self.main)
            });
        (for_team_arena == self.team_arena && found.contains(&self.main) && !mixes_menus).then_some(found)
    }

    /// The file of that name which is the fewest folders away from the main file.
    fn nearest(&self, wanted: &str) -> Option<&'a str> {
        let steps = |file: &&str| {
            let (from, to) = (folder(self.main).split_terminator('/'), folder(file).split_terminator('/'));
            let shared = from.clone().zip(to.clone()).take_while(|(a, b)| a == b).count();
            (from.count() - shared, to.count() - shared)
        };
        let files = self.tree.files.iter().map(String::as_str);
        files.filter(|file| name(file).eq_ignore_ascii_case(wanted)).min_by_key(steps)
    }
}

fn is_any(patterns: &[&str], file: &str) -> bool {
    patterns.iter().any(|pattern| matches(pattern, name(file)))
}
