//! System packages: installed where there is apt, and named everywhere else.

use std::process::Command;

use anyhow::{Context, Result, bail};

use crate::workspace::{announce, output_of, run};

/// Debian packages with one purpose.
pub struct Group {
    /// What they are, in words that also serve on a system with other package names.
    pub purpose: &'static str,
    /// Their names, separated by spaces.
    pub names: &'static str,
}

/// What building needs.
pub const BUILD: &[Group] = &[
    Group { purpose: "pkg-config and ALSA's headers, for sound", names: "pkg-config libasound2-dev" },
    Group { purpose: "udev's headers, for gamepads", names: "libudev-dev" },
];

/// What playing needs besides.
pub const PLAY: &[Group] = &[
    Group { purpose: "the Vulkan loader and a driver, for drawing", names: "libvulkan1 mesa-vulkan-drivers" },
    Group {
        purpose: "Xlib, xkbcommon-x11, Xcursor and Xi, for the window",
        names: "libx11-xcb1 libxkbcommon-x11-0 libxcursor1 libxi6",
    },
];

/// What the tests need besides.
pub const TEST: Group = Group {
    purpose: "Xvfb, xdotool, ioquake3, qstat and Python, to test the real window, real peers and real tools",
    names: "xvfb xdotool x11-xkb-utils ioquake3 ioquake3-server libgl1-mesa-dri qstat python3 python3-venv",
};

/// Checking the fuzz targets builds libFuzzer.
pub const FUZZ: Group = Group { purpose: "a C++ compiler, to check the fuzz targets", names: "g++" };

/// What `harena-mod build` needs.
pub const C_TOOLS: Group = Group {
    purpose: "clang, lld, wasi-libc and xz, to unpack and build mods written in C",
    names: "clang-19 lld-19 wasi-libc libclang-rt-19-dev-wasm32 xz-utils",
};

/// What the probes need besides.
pub const PROBES: Group = Group {
    purpose: "Python and ioquake3's server, to compare the answers to syscalls",
    names: "python3 ioquake3-server openarena-server",
};

/// What the comparison with ioquake3 needs besides. It reads the data from Debian's own folder.
pub const PEERS: Group = Group {
    purpose: "Python, ImageMagick, ioquake3 and OpenGL, to compare pictures",
    names: "python3 imagemagick ioquake3 openarena libgl1-mesa-dri",
};

/// The game's data.
pub const DATA: Group = Group {
    purpose: "OpenArena 0.8.8 and its community maps, about 450 MB",
    names: "openarena openarena-oacmp1",
};

/// Whether this system installs packages with apt.
pub fn has_apt() -> bool {
    cfg!(target_os = "linux") && output_of(Command::new("apt-get").arg("--version")).is_some()
}

/// Whether apt has installed `name`.
fn is_installed(name: &str) -> bool {
    let mut query = Command::new("dpkg-query");
    query.args(["--show", "--showformat=${db:Status-Status}\n", name]);
    output_of(&mut query).is_some_and(|states| states.lines().any(|state| state == "installed"))
}

/// Installs those packages of `groups` that are missing, and says which and why.
pub fn install(groups: &[&Group]) -> Result<()> {
    if !has_apt() {
        if cfg!(target_os = "linux") {
            announce("This system has no apt. If a later step fails, install these with its package manager");
            for Group { purpose, names } in groups {
                println!("    {purpose} (Debian's names: {names})");
            }
        }
        return Ok(());
    }

    let missing = missing(groups, is_installed);
    if missing.is_empty() {
        return Ok(());
    }
    announce("Installing system packages with apt");
    for (purpose, names) in &missing {
        println!("    {}: {purpose}", names.join(" "));
    }
    let names: Vec<&str> = missing.into_iter().flat_map(|(_, names)| names).collect();

    let by_hand =
        || format!("as root, run `apt-get update; apt-get install {}`, then try again", names.join(" "));
    let is_root = output_of(Command::new("id").arg("-u")).is_some_and(|id| id == "0");
    if !is_root && output_of(Command::new("sudo").arg("-V")).is_none() {
        bail!("this user is not root, and there is no sudo: {}", by_hand());
    }
    // One unreachable source fails the update, but rarely matters to the install.
    if let Err(error) = run(apt_get(is_root).arg("update")) {
        eprintln!("warning: {error:#}");
    }
    run(apt_get(is_root).args(["install", "--yes", "--no-install-recommends"]).args(&names))
        .with_context(by_hand)
}

/// Each purpose that lacks packages, with their names.
fn missing(groups: &[&Group], is_installed: impl Fn(&str) -> bool) -> Vec<(&'static str, Vec<&'static str>)> {
    let lacking =
        |group: &Group| group.names.split(' ').filter(|name| !is_installed(name)).collect::<Vec<_>>();
    groups
        .iter()
        .map(|group| (group.purpose, lacking(group)))
        .filter(|(_, names)| !names.is_empty())
        .collect()
}

fn apt_get(is_root: bool) -> Command {
    // Both take a variable before the program's name; sudo would drop one from the environment.
    let mut command = Command::new(if is_root { "env" } else { "sudo" });
    command.args(["DEBIAN_FRONTEND=noninteractive", "apt-get", "-o", "DPkg::Lock::Timeout=300"]);
    command
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_missing_is_installed() {
        let found = missing(&[&TEST, &DATA], |name| name != "xdotool");
        assert_eq!(found, [(TEST.purpose, vec!["xdotool"])]);
    }
}
