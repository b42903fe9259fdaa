//! The paks of a match as clients learn of them: which they need, may fetch, and may use if it is pure.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use harena_common::Common;
use harena_protocol::Proof;
use harena_vfs::{ListedPak, MountedPak, Vfs};

use crate::downloads;
use crate::settings::Settings;

/// What the four lists may take of the systeminfo's 8,191 bytes. The rest is for other cvars.
const LIST_BYTES: usize = 7000;

/// The last of the numbered paks that id Software sells, in each game folder.
const SOLD_PAKS: [(&str, u8); 2] = [("baseq3", 8), ("missionpack", 3)];

pub(crate) struct Paks {
    /// Whether the mod's cgame exists only as WebAssembly.
    pub needs_harena: bool,
    /// The referenced paks, by the lower-case names that clients ask for.
    offers: BTreeMap<String, Offer>,
    purity: Option<Purity>,
}

pub(crate) enum Offer {
    File(PathBuf),
    /// It is sold, or it may be Debian's stand-in, which has the right checksum and is of use to nobody else.
    Withheld,
}

/// What a client's proof is checked against. All are checksums salted with `feed`.
struct Purity {
    feed: i32,
    /// Of the paks with cgame and the ui, where there are such.
    modules: Vec<i32>,
    allowed: HashSet<i32>,
}

/// A list of paks as two cvars hold it.
#[derive(Default)]
struct Listing {
    checksums: String,
    names: String,
}

impl Paks {
    /// Works out what a match on the map in `map_file` uses of `vfs`, and sets the cvars that tell clients.
    pub fn publish(common: &mut Common, settings: &Settings, vfs: &Vfs, map_file: &str, feed: i32) -> Self {
        let (mut referenced, mut offers, mut left_out) = (Listing::default(), BTreeMap::new(), 0);
        for pak in referenced_paks(vfs, map_file) {
            let name = wire_name(&pak);
            if referenced.bytes() + name.len() + "-2147483648  ".len() > LIST_BYTES {
                left_out += 1;
                continue;
            }
            referenced.add(&name, pak.checksum());
            let offer =
                if is_withheld(&pak) { Offer::Withheld } else { Offer::File(pak.place().path.clone()) };
            offers.entry(format!("{}.pk3", name.to_ascii_lowercase())).or_insert(offer);
        }
        if left_out > 0 {
            common.warn(format_args!(
                "the pak lists hold {LIST_BYTES} bytes, so clients are not told of {left_out} of the mod's paks"
            ));
        }

        let is_wanted = common.cvars[settings.pure].bool();
        let loaded = is_wanted.then(|| loaded_paks(common, vfs, LIST_BYTES - referenced.bytes())).flatten();
        let purity = loaded.is_some().then(|| Purity {
            feed,
            modules: vfs.module_checksums(feed).into_iter().filter(|&sum| sum != 0).collect(),
            allowed: vfs.paks().map(|pak| pak.pure_checksum(feed)).collect(),
        });
        for (ids, list) in
            [(settings.loaded_paks, loaded.unwrap_or_default()), (settings.referenced_paks, referenced)]
        {
            common.cvars.assign(ids[0], list.checksums);
            common.cvars.assign(ids[1], list.names.trim_end());
        }
        if common.is_dedicated() {
            advise(common, settings, vfs, map_file);
        }
        Self { needs_harena: needs_harena(vfs), offers, purity }
    }

    pub fn is_pure(&self) -> bool {
        self.purity.is_some()
    }

    /// Only these names lead to a file, so nothing that a client sends is ever taken as a path.
    pub fn offer(&self, name: &str) -> Option<&Offer> {
        self.offers.get(&name.to_ascii_lowercase())
    }

    /// Checks what follows the server id in a `cp` command.
    pub fn accepts(&self, words: &[String]) -> bool {
        let Some(Purity { feed, modules, allowed }) = &self.purity else { return true };
        Proof::parse(words, *feed).is_some_and(|proof| {
            proof.modules == *modules && proof.referenced.iter().all(|sum| allowed.contains(sum))
        })
    }
}

impl Listing {
    fn add(&mut self, name: &str, checksum: i32) {
        self.checksums += &format!("{checksum} ");
        self.names += &format!("{name} ");
    }

    fn bytes(&self) -> usize {
        self.checksums.len() + self.names.len()
    }
}

/// The paks with the map and the client's modules, and after those the rest of the mod's.
fn referenced_paks<'a>(vfs: &'a Vfs, map_file: &str) -> Vec<MountedPak<'a>> {
    let files = [map_file, "vm/cgame.wasm", "vm/ui.wasm", "vm/cgame.qvm", "vm/ui.qvm"];
    let of_mod = vfs.paks().filter(|pak| !pak.place().game.eq_ignore_ascii_case(&vfs.roots().base_game));
    let mut seen = HashSet::new();
    let all = files.into_iter().filter_map(|file| vfs.pak_with(file)).chain(of_mod);
    all.filter(|pak| seen.insert(pak.checksum())).collect()
}

/// Every pak, if that fits in `room` bytes. Clients need the names only for their messages.
fn loaded_paks(common: &mut Common, vfs: &Vfs, room: usize) -> Option<Listing> {
    let mut listing = Listing::default();
    vfs.paks().for_each(|pak| listing.add(&wire_name(&pak), pak.checksum()));
    let limit = format!("the pak lists hold {LIST_BYTES} bytes");
    let count = vfs.paks().count();
    if count == 0 {
        common.warn("there are no paks, so this match is not pure");
        return None;
    } else if listing.checksums.len() > room {
        common.warn(format_args!("{limit}, too few for {count} paks, so this match is not pure"));
        return None;
    } else if listing.bytes() > room {
        common.warn(format_args!(
            "{limit}, so clients are told the checksums of {count} paks without their names"
        ));
        listing.names.clear();
    }
    Some(listing)
}

/// A name that survives the lists and that clients will ask for. Nearly every pak's own is one.
fn wire_name(pak: &MountedPak) -> String {
    let name = pak.name();
    let is_plain = |it: char| it.is_ascii_graphic() && !"\"%;@\\".contains(it);
    if name.chars().all(is_plain) && ListedPak::new(&name, 0).is_ok() {
        return name;
    }
    let (game, stem) = name.split_once('/').unwrap_or_default();
    let plain = |part: &str| -> String {
        part.chars()
            .take(24)
            .map(|it| if it.is_ascii_alphanumeric() || it == '-' { it } else { '_' })
            .collect()
    };
    format!("{}/{}-{:08x}", plain(game), plain(stem), pak.checksum())
}

fn is_withheld(pak: &MountedPak) -> bool {
    let name = pak.name();
    let is_sold = |&(game, last): &(&str, u8)| {
        (0..=last).any(|number| name.eq_ignore_ascii_case(&format!("{game}/pak{number}")))
    };
    pak.is_openarenas() || SOLD_PAKS.iter().any(is_sold)
}

/// A stock client would fall back on the base game's cgame, which knows nothing of the mod.
fn needs_harena(vfs: &Vfs) -> bool {
    let Some(first) = vfs.locate_first(&["vm/cgame.wasm", "vm/cgame.qvm"]) else { return false };
    let is_bytecode_too = vfs.locate_first(&["vm/cgame.qvm"]).is_some_and(|bytecode| {
        bytecode.place.game == first.place.game && bytecode.place.is_stock == first.place.is_stock
    });
    !is_bytecode_too
}

/// Tells the operator what will keep players from getting the mod or the map.
fn advise(common: &mut Common, settings: &Settings, vfs: &Vfs, map_file: &str) {
    let can_download = common.cvars[settings.allow_download].int() & downloads::ENABLED != 0;
    let mut out_of_reach = Vec::new();
    for files in [&["vm/cgame.wasm", "vm/cgame.qvm"][..], &["vm/ui.wasm", "vm/ui.qvm"], &[map_file]] {
        match vfs.locate_first(files) {
            Some(found) if found.place.checksum().is_none() => {
                common.warn(format_args!("{found} cannot be sent to players; put it in a .pk3"));
            }
            Some(found) if !found.place.is_stock && !can_download => out_of_reach.push(found.name),
            _ => {}
        }
    }
    if !out_of_reach.is_empty() {
        let files = out_of_reach.join(" and ");
        common.warn(format_args!("players who lack {files} cannot join until sv_allowDownload is 1"));
    }
}
