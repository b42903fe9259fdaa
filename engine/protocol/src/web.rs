//! The web addresses that a server sends its clients to for paks.

/// An `sv_dlURL` as the start of an address, if it is for the web. Many servers leave out the scheme.
pub fn site(given: &str) -> Option<String> {
    let (scheme, rest) = given.trim().split_once("://").unwrap_or(("http", given.trim()));
    let (scheme, rest) = (scheme.to_ascii_lowercase(), rest.trim_end_matches('/'));
    // What follows a `#` is not sent, so the request would be for something other than a pak.
    let is_whole = !rest.is_empty() && !rest.starts_with('/') && !rest.contains(['#', ' ']);
    (matches!(&*scheme, "http" | "https") && is_whole).then(|| format!("{scheme}://{rest}"))
}

/// A pak's name, which is ASCII, as part of an address.
pub fn escape(file: &str) -> String {
    let spell = |byte: u8| match byte.is_ascii_alphanumeric() || b"/-_.~".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    file.bytes().map(spell).collect()
}

/// The address that a redirect to `location` means, on the page that the other arguments give.
pub fn resolve(scheme: &str, host: &str, path: &str, location: &str) -> String {
    if location.split(['/', '?']).next().is_some_and(|start| start.contains(':')) {
        location.to_owned()
    } else if location.starts_with("//") {
        format!("{scheme}:{location}")
    } else if location.starts_with('/') {
        format!("{scheme}://{host}{location}")
    } else {
        let folder = path.rsplit_once('/').map_or("", |(folder, _)| folder);
        format!("{scheme}://{host}{folder}/{location}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_web_addresses_are_followed() {
        assert_eq!(site("HTTPS://host:8/maps/").unwrap(), "https://host:8/maps");
        assert_eq!(site("host/maps").unwrap(), "http://host/maps");
        for address in ["ftp://host", "file:///home", "gopher://host", "http://", "/home", "http://host/a#"] {
            assert_eq!(site(address), None, "{address}");
        }
        assert_eq!(escape("baseoa/a#1[b]+.pk3"), "baseoa/a%231%5Bb%5D%2B.pk3");
    }
}
