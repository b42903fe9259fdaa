//! The manual's links into the source, which a package does not have.

/// How such a link's target starts, in the README and in `docs`.
const SOURCE: [&str; 4] = ["sdk/", "../sdk/", "../wit", "../tools/"];

/// The Markdown `page`, with each of those links as words that say where to look.
pub fn spell_out(page: &str) -> String {
    let mut pieces = page.split("](");
    let mut done = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let into_source = piece.split_once(')').filter(|_| SOURCE.iter().any(|it| piece.starts_with(it)));
        match (done.rfind('['), into_source) {
            (Some(bracket), Some((target, rest))) => {
                done.remove(bracket);
                done += &format!(" (`{}` in the source){rest}", target.trim_start_matches("../"));
            }
            _ => done.extend(["](", piece]),
        }
    }
    done
}
