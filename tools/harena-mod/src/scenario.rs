//! A mod's tests: scripted matches in `tests/*.match`, which need no compiler, and cargo's.

mod playing;
mod script;

use std::ffi::OsString;

use anyhow::{Context, Result, ensure};

use crate::project::{BuildOptions, Progress, Project};
use crate::tree::Tree;
use crate::{Language, files, rust};

impl Project {
    /// Builds the mod, and runs those of its tests whose names hold `filter`. `arguments` go to `cargo test`.
    ///
    /// Only the `harena-mod` program can call this, since it is run again to compile modules and serve matches.
    pub fn test(
        &self,
        filter: Option<&str>,
        arguments: &[OsString],
        report: &(dyn Fn(Progress) + Sync),
    ) -> Result<()> {
        let mut tests = self.scripted_tests()?;
        let has_cargo = self.language == Language::Rust;
        ensure!(has_cargo || !tests.is_empty(), "{} has no tests/*.match", self.root.display());
        tests.retain(|(_, test)| filter.is_none_or(|filter| test.name.contains(filter)));
        ensure!(has_cargo || !tests.is_empty(), "no test has {:?} in its name", filter.unwrap_or_default());
        let built = self.build(&BuildOptions::default(), report)?;

        let mut failed = 0;
        for (file, test) in &tests {
            let outcome = playing::play(&built.folder, &self.recordings(), file, test);
            failed += usize::from(outcome.is_err());
            let verdict = outcome.map_or_else(|error| format!("FAILED\n{error:#}\n"), |()| "ok".to_owned());
            report(Progress::Message(&format!("test {} ... {verdict}", test.name)));
        }
        if !tests.is_empty() {
            report(Progress::Message(&format!("{} passed; {failed} failed", tests.len() - failed)));
        }

        let mut cargo_passed = true;
        if has_cargo {
            let mut cargo = rust::cargo(&self.root)?;
            cargo.arg("test").args(filter).args(arguments).env("HARENA_MOD", std::env::current_exe()?);
            cargo_passed = cargo.status().context("cannot run cargo")?.success();
        }
        ensure!(failed == 0 && cargo_passed, "the tests of {} did not pass", self.name());
        Ok(())
    }

    /// Each test after its file.
    fn scripted_tests(&self) -> Result<Vec<(String, script::Test)>> {
        let folder = self.root.join("tests");
        let mut tests = Vec::new();
        if folder.is_dir() {
            for path in Tree::read_whole(&folder)?.named("*.match") {
                let file = format!("tests/{path}");
                let found = script::parse(&file, &files::read_text(&folder.join(path))?)?;
                tests.extend(found.into_iter().map(|test| (file.clone(), test)));
            }
        }
        Ok(tests)
    }
}
