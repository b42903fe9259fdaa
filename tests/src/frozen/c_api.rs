//! All that the C SDK's headers declare. A generator writes most of it, and may come to write it otherwise.

use super::authored;
use super::names::Names;

/// Each macro, type and function, on one line.
pub fn declarations() -> Names {
    let headers = authored::C.headers.iter().filter(|(path, _)| path.ends_with(".h"));
    headers.flat_map(|(_, header)| in_header(str::from_utf8(header).unwrap())).collect()
}

fn in_header(header: &str) -> Names {
    let (mut names, mut unfinished) = (Names::new(), String::new());
    for line in without_comments(header).lines().map(str::trim) {
        if line.starts_with("#define") {
            names.insert(on_one_line(line));
        } else if !line.starts_with('#') && line != "extern \"C\" {" {
            unfinished = format!("{unfinished} {line}");
            let is_closed = unfinished.matches('{').count() <= unfinished.matches('}').count();
            if is_closed && line.ends_with([';', '}']) {
                let whole = on_one_line(&std::mem::take(&mut unfinished));
                // The body of a function may change.
                let body = whole.find(" {").filter(|_| whole.starts_with("static"));
                names.insert(whole[..body.unwrap_or(whole.len())].to_owned());
            }
        }
    }
    // Guards, the SDK's own exports and the brace that ends `extern "C"` are nothing to a mod.
    names.retain(|line| !line.ends_with("_H") && !line.contains(" exports_") && line != "}");
    names
}

fn without_comments(header: &str) -> String {
    let code: Vec<_> = header.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    code.join("\n").split("/*").map(|piece| piece.split_once("*/").map_or(piece, |(_, code)| code)).collect()
}

fn on_one_line(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}
