//! Pictures of the screen, saved in the mod's `screenshots` folder.

use std::sync::Arc;

use harena_common::Common;
use harena_console::Rights;
use harena_renderer::{Picture, PictureFormat};
use harena_vfs::Vfs;

use crate::captures::Series;

/// A screenshot to take of the next frame.
pub(crate) struct Screenshot {
    /// Without folder or extension; empty for the next free number.
    pub name: String,
    pub format: PictureFormat,
    /// Who asked for it, and where it goes.
    pub rights: Rights,
    pub files: Arc<Vfs>,
}

impl Screenshot {
    pub fn save(&self, common: &mut Common, picture: &Picture) {
        match self.write(common, picture) {
            Ok(file) => common.println(format_args!("Wrote {file}")),
            Err(error) => common.warn(format_args!("the screenshot is not saved: {error}")),
        }
    }

    fn write(&self, common: &mut Common, picture: &Picture) -> Result<String, Box<dyn std::error::Error>> {
        let extension = match self.format {
            PictureFormat::Tga => ".tga",
            PictureFormat::Jpeg => ".jpg",
            PictureFormat::Png => ".png",
        };
        let series = Series { folder: "screenshots", unnamed: "shot", extension };
        let file =
            if self.name.is_empty() { series.next_free(&self.files, "")? } else { series.named(&self.name) };
        let bytes = picture.encode(self.format)?;
        common.charge_disk(self.rights, bytes.len() as u64)?;
        self.files.write(&file, &bytes)?;
        Ok(file)
    }
}
