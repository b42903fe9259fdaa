//! Paths in commands that people paste.

/// `path` as one word that a shell takes as it is, and no program takes for an option.
pub fn shell_word(path: &str) -> String {
    let path = if path.starts_with('-') { format!("./{path}") } else { path.to_owned() };
    let marks = if cfg!(windows) { r"-_./:\" } else { "-_./:" };
    if path.chars().all(|letter| letter.is_alphanumeric() || marks.contains(letter)) {
        path
    } else if !cfg!(windows) {
        format!("'{}'", path.replace('\'', r"'\''"))
    } else if path.contains(['$', '`']) {
        // PowerShell expands these between double quotes, which are the only ones that cmd knows.
        format!("'{}'", path.replace('\'', "''"))
    } else {
        format!("\"{path}\"")
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_shell_gives_back_the_path() {
        for path in ["mods/pit", "my mods/pit", "$HOME/`pwd`/pit", "Ana's \"*\"\\/pit", "~/pit"] {
            let line = format!("printf %s {}", shell_word(path));
            let output = std::process::Command::new("sh").args(["-c", &line]).output().unwrap();
            assert_eq!(String::from_utf8(output.stdout).unwrap(), path);
        }
        assert_eq!(["mods/pit", "-a/pit"].map(shell_word), ["mods/pit", "./-a/pit"]);
    }
}
