//! Maps by their names: those that are installed, and those that an operator's file lists.

use harena_sdk::files;

/// The installed maps as their files spell them, in the order of the alphabet.
pub(crate) fn installed() -> Vec<String> {
    let mut maps: Vec<_> = files::list("maps", ".bsp").iter().map(|file| name(file).to_owned()).collect();
    maps.sort_by_cached_key(|map| map.to_ascii_lowercase());
    maps
}

/// The names in a file of maps, which may have `//` comments.
pub(crate) fn parse(list: &str) -> impl Iterator<Item = &str> {
    let lines = list.split(['\n', '\r']).filter_map(|line| line.split("//").next());
    lines.flat_map(|line| line.split([' ', '\t', ',', ';', '"'])).filter(|word| !word.is_empty()).map(name)
}

/// The one of `maps` that is `wanted`, in whatever case.
pub(crate) fn find(maps: &[String], wanted: &str) -> Option<String> {
    maps.iter().find(|map| map.eq_ignore_ascii_case(wanted)).cloned()
}

fn name(file: &str) -> &str {
    file.rsplit_once('.')
        .filter(|(_, extension)| extension.eq_ignore_ascii_case("bsp"))
        .map_or(file, |it| it.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_of_maps_is_read_however_it_is_laid_out() {
        let list = "// Small ones\r\noa_dm1 \"OA_DM2\", oa_dm3.BSP // not oa_dm4\r\n\r\nq3dm6ish_v2.1";
        assert_eq!(parse(list).collect::<Vec<_>>(), ["oa_dm1", "OA_DM2", "oa_dm3", "q3dm6ish_v2.1"]);
    }
}
