//! The system's clipboard.

use harena_client::Clipboard;
use harena_formats::text;

use crate::Engine;

/// It is opened when it is first used, and then kept: on X11, copied text lasts only as long as its owner.
#[derive(Default)]
pub struct SystemClipboard(Option<arboard::Clipboard>);

impl SystemClipboard {
    /// Does what the player has asked of it.
    pub fn serve(&mut self, Engine { client, common, .. }: &mut Engine) {
        let Some(request) = client.poll_clipboard() else { return };
        let outcome = self.open().and_then(|clipboard| match request {
            Clipboard::Copy(copied) => {
                // A name from another engine, or a path, may be UTF-8 in the game's bytes.
                clipboard.set_text(String::from_utf8(text::encode(&copied)).unwrap_or(copied))
            }
            Clipboard::Paste => clipboard.get_text().map(|pasted| client.paste(common, &pasted)),
        });
        match outcome {
            Ok(()) | Err(arboard::Error::ContentNotAvailable) => {}
            Err(error) => common.warn(format_args!("the clipboard: {error}")),
        }
    }

    fn open(&mut self) -> Result<&mut arboard::Clipboard, arboard::Error> {
        let clipboard = self.0.take().map_or_else(arboard::Clipboard::new, Ok)?;
        Ok(self.0.insert(clipboard))
    }
}
