//! The syscall reference, written from the WIT.

use std::collections::BTreeMap;
use std::fmt::Write;

use anyhow::{Context, Result, bail};
use wit_parser::{Docs, Function, InterfaceId, Resolve, Type, TypeDefKind, TypeId, WorldItem};

use crate::carried;

/// Starts the last lines of each function's comment, which name its counterparts in Quake III.
const CLASSIC: &str = "Classic:";

const OPENING: &str = "# Syscalls

`harena-mod syscalls` writes this page from [`wit/`](../wit), the one definition of every syscall. The Rust SDK
wraps these functions in types of its own. In C, `server.send-command` is `server_send_command`, and the record
`geometry.vec3` is `geometry_vec3_t`; see [the C SDK](c-sdk.md). To find what has replaced a trap, see
[classic names](#classic-names). [Compatibility](compatibility.md#the-wit) says how it may grow.";

/// An interface, and the worlds that have it.
struct Chapter<'a> {
    id: InterfaceId,
    name: &'a str,
    is_export: bool,
    worlds: Vec<&'a str>,
}

struct Writer<'a> {
    resolve: &'a Resolve,
    page: String,
    /// For each classic name, links to the functions that do its work.
    index: BTreeMap<String, Vec<String>>,
}

/// Every function and type of the WIT, in Markdown. Fails if a function does not give its classic name.
pub fn syscall_reference() -> Result<String> {
    let (resolve, package) = carried::wit()?;
    reference(&resolve, &resolve.packages[package].docs)
}

fn reference(resolve: &Resolve, about: &Docs) -> Result<String> {
    let mut writer = Writer { resolve, page: String::new(), index: BTreeMap::new() };
    let chapters = chapters(resolve);
    writeln!(writer.page, "{OPENING}\n\n{}\n\n| World | Is |\n|---|---|", text(about))?;
    for (_, world) in &resolve.worlds {
        writeln!(writer.page, "| `{}` | {} |", world.name, cell(&world.docs))?;
    }
    writeln!(writer.page, "\n| Interface | Holds | In |\n|---|---|---|")?;
    for Chapter { id, name, is_export, worlds } in &chapters {
        let holds = match resolve.interfaces[*id].functions.len() {
            0 => "Types",
            _ if *is_export => "Calls from the engine",
            _ => "Syscalls",
        };
        writeln!(writer.page, "| [{name}](#{name}) | {holds} | {} |", worlds.join(", "))?;
    }
    chapters.iter().try_for_each(|chapter| writer.chapter(chapter))?;

    writeln!(
        writer.page,
        "\n## Classic names\n\nA trap that is not here is the C library's work, or exists only in \
         [the legacy interface](porting.md#what-has-no-syscall).\n\n| In Quake III | Here |\n|---|---|"
    )?;
    for (classic, links) in &writer.index {
        writeln!(writer.page, "| `{classic}` | {} |", links.join(", "))?;
    }
    Ok(writer.page)
}

/// The interfaces, in the order that the worlds name them.
fn chapters(resolve: &Resolve) -> Vec<Chapter<'_>> {
    let mut chapters: Vec<Chapter> = Vec::new();
    for (_, world) in &resolve.worlds {
        let imports = world.imports.values().map(|item| (item, false));
        for (item, is_export) in imports.chain(world.exports.values().map(|item| (item, true))) {
            let &WorldItem::Interface { id, .. } = item else { continue };
            match chapters.iter_mut().find(|chapter| chapter.id == id) {
                Some(chapter) => chapter.worlds.push(&world.name),
                None => {
                    let name = resolve.interfaces[id].name.as_deref().unwrap_or_default();
                    chapters.push(Chapter { id, name, is_export, worlds: vec![&world.name] });
                }
            }
        }
    }
    chapters
}

impl Writer<'_> {
    fn chapter(&mut self, chapter: &Chapter) -> Result<()> {
        let interface = &self.resolve.interfaces[chapter.id];
        writeln!(self.page, "\n## {}\n\n{}", chapter.name, text(&interface.docs))?;
        interface.functions.values().try_for_each(|function| self.function(chapter.name, function))?;
        interface.types.iter().try_for_each(|(name, &id)| self.definition(chapter.name, name, id))
    }

    fn function(&mut self, interface: &str, function: &Function) -> Result<()> {
        let (name, docs) = (format!("{interface}.{}", function.name), text(&function.docs));
        let (about, classic) = docs.rsplit_once(CLASSIC).with_context(|| {
            format!("the comment of {name} must end with \"{CLASSIC} `trap_Name`.\" or \"{CLASSIC} none.\"")
        })?;
        let parameters: Vec<String> =
            function.params.iter().map(|it| format!("{}: {}", it.name, self.spell(it.ty))).collect();
        let result = function.result.map(|result| format!(" -> {}", self.spell(result))).unwrap_or_default();
        writeln!(self.page, "\n### {name}\n\n    {}({}){result}", function.name, parameters.join(", "))?;
        writeln!(self.page, "\n{}\n\n{CLASSIC}{classic}", about.trim_end())?;
        for trap in classic.split('`').skip(1).step_by(2) {
            self.index
                .entry(trap.to_owned())
                .or_default()
                .push(format!("[{name}](#{})", name.replace('.', "")));
        }
        Ok(())
    }

    fn definition(&mut self, interface: &str, name: &str, id: TypeId) -> Result<()> {
        let definition = &self.resolve.types[id];
        let row = |name: &str, held: Option<Type>, docs| {
            let held = held.map(|held| format!(": {}", self.spell(held))).unwrap_or_default();
            format!("| `{name}{held}` | {} |\n", cell(docs))
        };
        let (form, rows): (String, String) = match &definition.kind {
            // It is another interface's, brought in by `use`.
            TypeDefKind::Type(Type::Id(other))
                if self.resolve.types[*other].owner != definition.owner
                    && self.resolve.types[*other].name.is_some() =>
            {
                return Ok(());
            }
            TypeDefKind::Record(it) => {
                ("record".into(), it.fields.iter().map(|it| row(&it.name, Some(it.ty), &it.docs)).collect())
            }
            TypeDefKind::Variant(it) => {
                ("variant".into(), it.cases.iter().map(|it| row(&it.name, it.ty, &it.docs)).collect())
            }
            TypeDefKind::Enum(it) => {
                ("enum".into(), it.cases.iter().map(|it| row(&it.name, None, &it.docs)).collect())
            }
            TypeDefKind::Flags(it) => {
                ("flags".into(), it.flags.iter().map(|it| row(&it.name, None, &it.docs)).collect())
            }
            TypeDefKind::Resource => {
                bail!("{interface}.{name} is a resource, which the reference cannot show")
            }
            other => (format!("`{}`", self.spell_out(other)), String::new()),
        };
        writeln!(self.page, "\n**`{interface}.{name}`** ({form}). {}", text(&definition.docs))?;
        if !rows.is_empty() {
            write!(self.page, "\n| Name | Means |\n|---|---|\n{rows}")?;
        }
        Ok(())
    }

    /// A type as the WIT writes it.
    fn spell(&self, written: Type) -> String {
        match written {
            Type::Id(id) => {
                let definition = &self.resolve.types[id];
                definition.name.clone().unwrap_or_else(|| self.spell_out(&definition.kind))
            }
            primitive => format!("{primitive:?}").to_lowercase(),
        }
    }

    fn spell_out(&self, kind: &TypeDefKind) -> String {
        let or_blank = |held: Option<Type>| held.map_or("_".to_owned(), |held| self.spell(held));
        match kind {
            TypeDefKind::Type(other) => self.spell(*other),
            TypeDefKind::List(item) => format!("list<{}>", self.spell(*item)),
            TypeDefKind::Option(held) => format!("option<{}>", self.spell(*held)),
            TypeDefKind::Result(result) => {
                format!("result<{}, {}>", or_blank(result.ok), or_blank(result.err))
            }
            TypeDefKind::Tuple(tuple) => {
                format!(
                    "tuple<{}>",
                    tuple.types.iter().map(|&it| self.spell(it)).collect::<Vec<_>>().join(", ")
                )
            }
            other => other.as_str().to_owned(),
        }
    }
}

fn text(docs: &Docs) -> &str {
    docs.contents.as_deref().unwrap_or_default().trim()
}

/// A comment on one line, for a table.
fn cell(docs: &Docs) -> String {
    text(docs).split_whitespace().collect::<Vec<_>>().join(" ").replace('|', "\\|")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_has_the_current_reference_and_that_has_every_function() {
        let page = syscall_reference().unwrap();
        let (resolve, _) = carried::wit().unwrap();
        for (_, interface) in &resolve.interfaces {
            for function in interface.functions.keys() {
                let heading = format!("\n### {}.{function}\n", interface.name.as_ref().unwrap());
                assert!(page.contains(&heading), "no world has {heading}");
            }
        }
        assert!(page.contains("| `trap_LinkEntity` | [level.link](#levellink) |"));

        let manual = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/syscalls.md"));
        assert!(manual.unwrap().lines().eq(page.lines()), "run: harena-mod syscalls > docs/syscalls.md");
    }

    #[test]
    fn a_function_without_its_classic_name_is_refused() {
        let mut resolve = Resolve::default();
        let wit = "package a:b; interface fog {\n/// Thickens it.\nadd: func(); } world game { import fog; }";
        resolve.push_source("a.wit", wit).unwrap();

        let error = reference(&resolve, &Docs::default()).unwrap_err();

        assert!(error.to_string().starts_with("the comment of fog.add must end with"), "{error}");
    }
}
