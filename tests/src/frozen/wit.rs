//! Today's WIT has all that each release's had.

use std::collections::BTreeSet;
use std::path::Path;

use wit_parser::{Resolve, Type, TypeDefKind, WorldItem};

use super::{releases, repository};

/// A package, with a line for each thing that a built module may depend on.
pub struct Wit {
    version: [u64; 3],
    lines: BTreeSet<String>,
    /// The lines that every module of a world must answer, which can therefore have no addition.
    demands: BTreeSet<String>,
    /// Each world, and an `interface.function` that it imports.
    pub syscalls: Vec<(String, String)>,
}

impl Wit {
    pub fn read(folder: &Path) -> Self {
        let mut resolve = Resolve::new();
        let (package, _) = resolve.push_dir(folder).unwrap();
        Self::of(&resolve, &resolve.packages[package])
    }

    fn of(resolve: &Resolve, package: &wit_parser::Package) -> Self {
        let version = package.name.version.as_ref().map(|it| [it.major, it.minor, it.patch]).unwrap();
        let mut wit =
            Self { version, lines: BTreeSet::new(), demands: BTreeSet::new(), syscalls: Vec::new() };
        for world in package.worlds.values().map(|&id| &resolve.worlds[id]) {
            let imports = world.imports.values().map(|item| ("imports", item));
            for (way, item) in imports.chain(world.exports.values().map(|item| ("exports", item))) {
                let WorldItem::Interface { id, .. } = item else { panic!("{item:?} is no interface") };
                let interface = &resolve.interfaces[*id];
                let name = interface.name.as_deref().unwrap();
                let start = format!("{} {way} {name}", world.name);
                for (type_name, &id) in &interface.types {
                    wit.lines.insert(format!("{start}.{type_name} = {}", spell(resolve, Type::Id(id))));
                }
                for function in interface.functions.values() {
                    let takes = list(function.params.iter().map(|it| member(resolve, &it.name, Some(it.ty))));
                    let line =
                        format!("{start}.{}({takes}){}", function.name, member(resolve, "", function.result));
                    match way {
                        "exports" => _ = wit.demands.insert(line.clone()),
                        _ => wit.syscalls.push((world.name.clone(), format!("{name}.{}", function.name))),
                    }
                    wit.lines.insert(line);
                }
            }
        }
        wit
    }

    /// How this package would break a module that was built for `old`.
    fn breaches(&self, old: &Self) -> Vec<String> {
        let world_of = |line: &str| line.split(' ').next().map(str::to_owned);
        let is_of_old_world = |line: &&String| old.demands.iter().any(|it| world_of(it) == world_of(line));
        let lost = old.lines.difference(&self.lines).map(|line| format!("changed or removed: {line}"));
        let demanded = self.demands.difference(&old.lines).filter(is_of_old_world);
        let mut breaches: Vec<_> =
            lost.chain(demanded.map(|line| format!("old modules lack: {line}"))).collect();
        if self.version[..2] != old.version[..2] {
            breaches.push("only the last number of the version may change".to_owned());
        } else if self.lines != old.lines && self.version <= old.version {
            breaches.push("an addition must raise the last number of the version".to_owned());
        }
        breaches
    }
}

/// A type by its structure, which is what the linker compares.
fn spell(resolve: &Resolve, ty: Type) -> String {
    let Type::Id(id) = ty else { return format!("{ty:?}").to_lowercase() };
    let (kind, held) = (&resolve.types[id].kind, |name, ty| member(resolve, name, ty));
    let parts = match kind {
        TypeDefKind::Type(other) => return spell(resolve, *other),
        TypeDefKind::List(item) | TypeDefKind::Option(item) => spell(resolve, *item),
        TypeDefKind::Tuple(it) => list(it.types.iter().map(|&ty| spell(resolve, ty))),
        TypeDefKind::Result(it) => list([held("ok", it.ok), held("err", it.err)]),
        TypeDefKind::Record(it) => list(it.fields.iter().map(|field| held(&field.name, Some(field.ty)))),
        TypeDefKind::Variant(it) => list(it.cases.iter().map(|case| held(&case.name, case.ty))),
        TypeDefKind::Enum(it) => list(it.cases.iter().map(|case| case.name.clone())),
        TypeDefKind::Flags(it) => list(it.flags.iter().map(|flag| flag.name.clone())),
        other => panic!("this test cannot spell a {} yet", other.as_str()),
    };
    format!("{}<{parts}>", kind.as_str())
}

fn member(resolve: &Resolve, name: &str, ty: Option<Type>) -> String {
    ty.map_or_else(|| name.to_owned(), |ty| format!("{name}: {}", spell(resolve, ty)))
}

fn list(items: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter(items).join(", ")
}

pub fn check(release: &Path) {
    let breaches = Wit::read(&repository("wit")).breaches(&Wit::read(&release.join("wit")));
    assert!(breaches.is_empty(), "since {}:\n{}", release.display(), breaches.join("\n"));
}

#[test]
fn the_wit_has_only_grown_since_each_release() {
    releases().iter().for_each(|release| check(release));
}

#[test]
fn each_kind_of_break_is_noticed_and_an_addition_is_not_one() {
    const OLD: &str = "package a:b@0.1.0;
        interface calls { enum tone { low, high } record note { tone: tone } sing: func(note: note) -> u8; }
        interface events { start: func(); }
        interface extra { more: func(); }
        world game { import calls; export events; }";
    let wit = |text: &str| {
        let mut resolve = Resolve::new();
        let package = resolve.push_str("test.wit", text).unwrap();
        Wit::of(&resolve, &resolve.packages[package])
    };
    let verdict = |version: &str, old: &str, new: &str| {
        wit(&OLD.replace("0.1.0", version).replace(old, new)).breaches(&wit(OLD)).join("\n")
    };

    for (old, new) in [
        ("sing:", "hum: func(); sing:"),
        ("import calls;", "import calls; import extra;"),
        ("world game", "world long-game { include game; export extra; } world game"),
    ] {
        assert_eq!(verdict("0.1.1", old, new), "");
        assert!(verdict("0.1.0", old, new).contains("must raise"), "{new}");
        assert!(verdict("0.2.0", old, new).contains("only the last number"), "{new}");
    }
    for (old, new, cause) in [
        ("low, high", "low, high, shrill", "changed or removed"),
        ("low, high", "high, low", "changed or removed"),
        ("tone: tone }", "tone: tone, beats: u8 }", "changed or removed"),
        ("-> u8", "-> u16", "changed or removed"),
        ("import calls;", "", "changed or removed"),
        ("start:", "stop: func(); start:", "old modules lack"),
        ("export events;", "export events; export extra;", "old modules lack"),
    ] {
        assert!(verdict("0.1.1", old, new).contains(cause), "{new}");
    }
}
