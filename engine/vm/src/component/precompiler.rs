//! The `precompiler` interface, which every world has.

use harena_botfiles::{Defines, Kind, Loader, MAX_FILE_BYTES, Source, Token};
use harena_common::Common;
use harena_console::ModuleKind;
use harena_formats::FormatError;
use harena_formats::text::{self, narrow};
use wasmtime::Result;

use super::at_most;
use super::bindings::precompiler as wit;
use crate::sandbox::{Context, Engine};

const MAX_DEFINES: usize = 256;
/// Tokens share their text in the engine, and each has a copy in the module.
const MAX_TEXT_BYTES: usize = 2 << 20;
/// Longer than any path that can be opened.
const MAX_PATH_BYTES: usize = 1024;

impl<H: ?Sized, L> wit::Host for Context<H, L> {
    fn precompile(
        &mut self,
        folder: String,
        path: String,
        defines: Vec<String>,
    ) -> Result<Result<wit::Script, wit::ScriptError>> {
        self.syscall("precompile", |Engine { common, services, .. }| {
            at_most(MAX_DEFINES, "defines", defines.len())?;
            let folder = match file_name(folder).trim_end_matches('/') {
                "" => String::new(),
                folder => format!("{folder}/"),
            };
            let mut macros = Defines::default();
            if let Err(error) = defines.into_iter().try_for_each(|define| macros.add(&narrow(define))) {
                return Ok(Err(error.into()));
            }
            let source =
                load(common, services.kind, &folder, &macros, |loader| loader.source(&file_name(path)));
            Ok(source.and_then(|source| script(source, &folder)).map_err(|error| {
                let error = wit::ScriptError::from(error);
                wit::ScriptError { file: format!("{folder}{}", error.file), ..error }
            }))
        })
    }
}

impl From<FormatError> for wit::ScriptError {
    fn from(error: FormatError) -> Self {
        let placed = error.cause().strip_prefix("line ").and_then(|rest| rest.split_once(": "));
        let placed = placed.and_then(|(line, cause)| Some((line.parse().ok()?, cause)));
        let (line, cause) = placed.unwrap_or((0, error.cause()));
        Self { file: error.file().to_owned(), line, cause: cause.to_owned() }
    }
}

/// A path from a module, as game text that is short enough to keep and to quote.
pub(super) fn file_name(path: String) -> String {
    text::truncate(&narrow(path), MAX_PATH_BYTES).to_owned()
}

/// Lets `work` read files below `folder` with a module's rights, and prints its warnings.
pub(super) fn load<T>(
    common: &mut Common,
    kind: ModuleKind,
    folder: &str,
    defines: &Defines,
    work: impl FnOnce(&mut Loader) -> T,
) -> T {
    let mut read = |path: &str| {
        common
            .read_at_most_for(kind, &format!("{folder}{path}"), MAX_FILE_BYTES)
            .map_err(|error| error.to_string())
    };
    let mut loader = Loader::new(&mut read, defines);
    let outcome = work(&mut loader);
    for warning in loader.take_warnings() {
        common.warn(format_args!("{folder}{warning}"));
    }
    outcome
}

fn script(mut source: Source, folder: &str) -> Result<wit::Script, FormatError> {
    let (mut files, mut tokens, mut bytes) = (Vec::<String>::new(), Vec::new(), 0);
    while let Some(token) = source.read()? {
        bytes += text::len(token.text());
        if bytes > MAX_TEXT_BYTES {
            return Err(source.error(format_args!("its tokens hold over {} MiB", MAX_TEXT_BYTES >> 20)));
        }
        let (name, line) = source.place();
        let file = files.iter().rposition(|known| known == name).unwrap_or_else(|| {
            files.push(name.to_owned());
            files.len() - 1
        });
        tokens.push(wit::Token { word: word(&token), file: file as u32, line });
    }
    Ok(wit::Script { files: files.iter().map(|name| format!("{folder}{name}")).collect(), tokens })
}

fn word(token: &Token) -> wit::Word {
    let text = token.text();
    match token.kind {
        Kind::Name => wit::Word::Name(text.to_owned()),
        Kind::String => wit::Word::Text(text.to_owned()),
        Kind::Literal => {
            let bare = text.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\''));
            wit::Word::Literal(bare.unwrap_or(text).to_owned())
        }
        Kind::Number if token.is_integer() => wit::Word::Integer(token.integer().cast_unsigned()),
        Kind::Number => wit::Word::Real(token.float()),
        Kind::Punctuation => wit::Word::Punctuation(text.to_owned()),
    }
}
