//! All that `cargo doc` shows of the Rust SDK, the stock libraries and the harness.
//!
//! It is read from the pages, by the anchors that links into any crate's documentation rely on.

use super::files_in;
use super::names::Names;
use crate::tutorial::Workbench;

const PACKAGES: [&str; 6] =
    ["harena-sdk", "harena-shared", "harena-game", "harena-cgame", "harena-ui", "harena-harness"];

/// The anchors of the sections that the compiler and other crates fill, which come last.
const AFTER_IMPLS: [&str; 2] = ["synthetic-implementations", "blanket-implementations"];
/// Those of the sections between an item's own members and these.
const AFTER_MEMBERS: [&str; 4] = ["deref-methods", "trait-implementations", "foreign-impls", "implementors"];

/// Traits that macros implement, and that no mod can name.
const UNNAMEABLE: [&str; 2] = ["StructuralPartialEq", "PublicFlags"];

/// A line for each item, member and trait that is implemented.
pub fn declarations() -> Names {
    let mut bench = Workbench::new();
    bench.enter("harena-mod new reader --template full");
    bench.enter("cd reader");
    // Cargo cannot document a dependency that only tests have.
    bench.replace("Cargo.toml", "[dev-dependencies]", "");
    let folder = bench.document(&PACKAGES);

    let mut names = Names::new();
    for krate in PACKAGES.map(|package| package.replace('-', "_")) {
        for (file, page) in files_in(&folder.join(&krate)) {
            names.extend(on_page(&krate, &file, str::from_utf8(&page).unwrap()));
        }
    }
    names
}

fn on_page(krate: &str, file: &str, page: &str) -> Vec<String> {
    let (module, file) = file.rsplit_once('/').unwrap_or(("", file));
    let module = format!("{krate}::{}", module.replace('/', "::")).trim_end_matches(':').to_owned();
    // A redirect stands at the private path of an item that is exported elsewhere.
    let Some((_, page)) = page.split_once("id=\"main-content\"") else { return Vec::new() };
    match file.split('.').collect::<Vec<_>>()[..] {
        ["index", "html"] => {
            let exported = anchored(page).filter_map(|(anchor, _)| anchor.strip_prefix("reexport."));
            let globs = page.split("<dt>").skip(1).map(|row| between(row, "<code>", "</code>"));
            let globs = globs.filter(|row| row.ends_with("*;")).map(|row| format!("{module}: {row}"));
            exported.map(|name| format!("{module}::{name}")).chain(globs).chain([module.clone()]).collect()
        }
        [kind, name, "html"] => {
            let path = format!("{module}::{name}");
            // Another crate's item has its own page there.
            let title = page.split("item-decl").next().unwrap();
            let is_own = title.contains(&format!("src/{krate}/"));
            let lines = if is_own { of_item(kind, name, page) } else { Vec::new() };
            lines.iter().map(|line| format!("{path}: {line}")).chain([path.clone()]).collect()
        }
        _ => Vec::new(),
    }
}

/// What may grow has a line for each member, and what may not has one for them all.
fn of_item(kind: &str, name: &str, page: &str) -> Vec<String> {
    let whole = between(page, "<pre class=\"rust item-decl\">", "</pre>");
    let is_open = ["#[non_exhaustive]", "private fields"].iter().any(|mark| whole.contains(mark));
    let mut lines = match kind {
        "fn" | "constant" => vec![signature(&whole)],
        "struct" | "enum" | "type" if !is_open => vec![whole[whole.find(kind).unwrap()..].to_owned()],
        "trait" => vec![whole.split(" {").next().unwrap().to_owned()],
        _ => Vec::new(),
    };
    let heading = |rest| between(rest, "class=\"code-header\">", "</h");
    let is_any = |anchor: &str, sections: &[&str]| sections.iter().any(|it| anchor.starts_with(it));
    let own = || anchored(page).take_while(|(anchor, _)| !is_any(anchor, &AFTER_IMPLS));

    let (mut required, mut section) = (Vec::new(), "");
    for (anchor, rest) in own().take_while(|(anchor, _)| !is_any(anchor, &AFTER_MEMBERS)) {
        let Some((sort, member)) = anchor.split_once('.') else {
            section = if is_any(anchor, &["required-", "provided-"]) { anchor } else { section };
            continue;
        };
        match sort {
            "structfield" if is_open => lines.push(between(rest, "<code>", "</code>")),
            "variant" if is_open && !member.contains('.') => lines.push(heading(rest)),
            "method" | "tymethod" | "associatedconstant" => lines.push(signature(&heading(rest))),
            _ => {}
        }
        required.extend(section.starts_with("required-").then_some(member));
    }
    // Mods do not implement the extension traits, so those may come to require more.
    if kind == "trait" && !name.ends_with("Ext") && name != "Layout" {
        required.sort_unstable();
        lines.push(format!("requires only {required:?}"));
    }
    let impls = own().filter(|(anchor, _)| anchor.starts_with("impl-") && anchor.contains("-for-"));
    lines.extend(impls.map(|(_, rest)| heading(rest)));
    lines.retain(|line| !UNNAMEABLE.iter().any(|name| line.contains(name)));
    // A function may become constant, but not stop being so.
    let plain = lines.iter().filter_map(|line| Some(format!("fn {}", line.strip_prefix("const fn ")?)));
    plain.chain(lines.clone()).collect()
}

/// Each anchor, and what follows it until the next.
fn anchored(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split(" id=\"").skip(1).filter_map(|piece| piece.split_once('"'))
}

/// The text after the first `start` and before `end`, on one line and without its markup.
fn between(html: &str, start: &str, end: &str) -> String {
    let html = html.split_once(start).and_then(|(_, rest)| rest.split(end).next()).unwrap_or_default();
    let html = html.replace("<div", " <div");
    let unfolded: String =
        html.split("<summary").map(|piece| piece.split_once("</summary>").map_or(piece, |it| it.1)).collect();
    let text: String =
        unfolded.split('<').map(|piece| piece.split_once('>').map_or(piece, |it| it.1)).collect();
    let text = text.replace("&lt;", "<").replace("&gt;", ">").replace("&#39;", "'").replace("&amp;", "&");
    let line = Vec::from_iter(text.split_whitespace()).join(" ");
    line.replace("( ", "(").replace(", )", ")").replace(", }", " }").replace(" ⓘ", "").replace("pub ", "")
}

/// A function without the names of its parameters, or a constant without its value.
fn signature(line: &str) -> String {
    let Some((start, rest)) = line.split_once('(').filter(|(start, _)| start.contains("fn ")) else {
        return line.split(" = ").next().unwrap().trim_end_matches(';').to_owned();
    };
    let is_name =
        |word: &str| word.chars().all(|it| it.is_ascii_lowercase() || it.is_ascii_digit() || it == '_');
    let unnamed =
        |part| str::split_once(part, ": ").filter(|(name, _)| is_name(name)).map_or(part, |it| it.1);
    format!("{start}({}", Vec::from_iter(rest.split(", ").map(unnamed)).join(", "))
}
