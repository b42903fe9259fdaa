//! A new mod, from one of the templates.

mod package;
#[cfg(test)]
mod tests;

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use toml_edit::DocumentMut;

use self::package::Package;
use crate::manifest::{self, Language, Manifest};
use crate::{c, carried, files, rust};

const IGNORED: &str = "/.harena\n/dist\n/play\n/target\n";

/// A mod that a new one can start from.
#[derive(Debug, Clone)]
pub struct Template {
    /// What `--template` calls it.
    pub name: String,
    /// What it is written in.
    pub language: Language,
    /// What it does, in one line.
    pub description: String,
    /// Where it is among the carried files.
    folder: &'static str,
}

impl Template {
    /// Every template: those in Rust, then those in C.
    pub fn all() -> Result<Vec<Self>> {
        let mut templates = Vec::new();
        for &(path, bytes) in carried::FILES {
            let Some(folder) = path.strip_suffix("/mod.toml") else { continue };
            let Manifest { name, language, description, .. } = Manifest::parse(path, bytes.to_vec())?;
            let (name, language) = name.zip(language).with_context(|| format!("{path} lacks a language"))?;
            templates.push(Self { name, language, description: description.unwrap_or_default(), folder });
        }
        templates
            .sort_by_key(|template| (template.language as u8, template.name != usual(template.language)));
        Ok(templates)
    }

    /// The template of this name, or else the usual one for the language, which is Rust unless it is given.
    pub fn choose(name: Option<&str>, language: Option<Language>) -> Result<Self> {
        let (all, name) = (Self::all()?, name.unwrap_or(usual(language.unwrap_or(Language::Rust))));
        let choices = || {
            let fitting = all.iter().filter(|template| language.is_none_or(|it| it == template.language));
            fitting.map(|template| template.name.as_str()).collect::<Vec<_>>().join(", ")
        };
        let found = all.iter().find(|template| template.name.eq_ignore_ascii_case(name));
        match (found, language) {
            (_, Some(Language::LegacyC)) => bail!("Quake III's C needs no template: build its tree as it is"),
            (None, _) => bail!("there is no template {name:?}; choose from {}", choices()),
            (Some(found), Some(language)) if found.language != language => {
                bail!("{name} is written in {}; in {language}, choose from {}", found.language, choices())
            }
            (Some(found), _) => Ok(found.clone()),
        }
    }

    /// Writes the files of a mod called `name` in `root`.
    fn write(&self, root: &Path, name: &str) -> Result<()> {
        let package = Package::new(&self.name, name);
        for (path, bytes) in carried::under(self.folder) {
            let text = || str::from_utf8(bytes);
            let bytes = match path {
                manifest::FILE => renamed(text()?, name)?.into_bytes(),
                "Cargo.toml" => package.manifest(text()?)?.into_bytes(),
                _ if path.ends_with(".rs") => package.source(text()?).into_bytes(),
                _ => bytes.to_vec(),
            };
            files::write(&root.join(path), &bytes)?;
        }
        files::write(&root.join(".gitignore"), IGNORED.as_bytes())?;
        files::write(&root.join("README.md"), self.readme(name).as_bytes())?;
        // An editor needs the SDK before the first build.
        match self.language {
            Language::Rust => rust::sdk::unpack(root, &|_| {}),
            _ => {
                files::write(&root.join("compile_flags.txt"), c::component::editor_flags().as_bytes())?;
                c::component::unpack(root)
            }
        }
    }

    fn readme(&self, name: &str) -> String {
        format!(
            "# {name}\n\nA mod for Harena. {}\n\n    \
             harena-mod run --watch    # play it; each saved change takes over the match\n    \
             harena-mod test           # run its tests in a headless match\n    \
             harena-mod pack           # make a pak for others\n",
            self.description
        )
    }
}

/// Makes the folder `path`, with a mod that is named after it. A failure leaves nothing behind.
pub fn create(path: &Path, template: &Template) -> Result<()> {
    let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy();
    manifest::check_name(&name).map_err(|cause| anyhow!(cause))?;
    let is_empty_folder = fs::read_dir(path).is_ok_and(|mut entries| entries.next().is_none());
    ensure!(
        is_empty_folder || path.symlink_metadata().is_err(),
        "{} is there already, and has been left as it is. Choose another name",
        path.display()
    );

    let unwritable = || format!("cannot make {}", path.display());
    let above = Path::new(".").join(path.parent().with_context(unwritable)?);
    fs::create_dir_all(&above).with_context(unwritable)?;
    let scratch = tempfile::Builder::new().prefix(".new").tempdir_in(above).with_context(unwritable)?;
    let draft = scratch.path().join(&*name);
    template.write(&draft, &name)?;
    if !is_empty_folder {
        return fs::rename(draft, path).with_context(unwritable);
    }
    // Somebody's shell may be in that folder, so it stays.
    for entry in fs::read_dir(&draft)? {
        let file = entry?.file_name();
        fs::rename(draft.join(&file), path.join(&file)).with_context(unwritable)?;
    }
    Ok(())
}

fn usual(language: Language) -> &'static str {
    match language {
        Language::Rust => "starter",
        Language::C | Language::LegacyC => "hill",
    }
}

fn renamed(manifest: &str, name: &str) -> Result<String> {
    let mut manifest: DocumentMut = manifest.parse()?;
    let value = manifest["mod"]["name"].as_value_mut().context("the template has no name")?;
    let comments = value.decor().clone();
    *value = name.into();
    *value.decor_mut() = comments;
    Ok(manifest.to_string())
}
