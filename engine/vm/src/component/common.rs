//! The interfaces of every world: `system`, `cvars`, `commands` and `files`.

use harena_common::FileError;
use harena_console::{CvarError, CvarFlags};
use harena_formats::text::narrow;
use wasmtime::{Result, format_err};

use super::bindings::{commands, cvars, files, system};
use crate::sandbox::{Context, Engine};
use crate::tape::Tape;

impl<H: ?Sized, L> system::Host for Context<H, L> {
    fn print(&mut self, text: String) -> Result<()> {
        if let Tape::Playing(player) = &mut self.tape {
            player.print(&narrow(text));
            return self.check_time();
        }
        self.syscall("print", |Engine { common, .. }| {
            common.print(&narrow(text));
            Ok(())
        })
    }

    fn milliseconds(&mut self) -> Result<i32> {
        self.syscall("milliseconds", |engine| Ok(engine.common.now()))
    }

    fn local_time(&mut self) -> Result<system::DateTime> {
        self.syscall("local-time", |engine| Ok(engine.common.date().into()))
    }

    fn fail(&mut self, message: String) -> Result<()> {
        Err(format_err!("{message}"))
    }
}

impl From<jiff::Zoned> for system::DateTime {
    fn from(date: jiff::Zoned) -> Self {
        Self {
            year: date.year(),
            month: date.month().cast_unsigned(),
            day: date.day().cast_unsigned(),
            weekday: date.weekday().to_sunday_zero_offset().cast_unsigned(),
            hour: date.hour().cast_unsigned(),
            minute: date.minute().cast_unsigned(),
            second: date.second().cast_unsigned(),
            unix: date.timestamp().as_second(),
        }
    }
}

impl<H: ?Sized, L> cvars::Host for Context<H, L> {
    fn register(
        &mut self,
        name: String,
        default: String,
        flags: cvars::CvarFlags,
        help: String,
    ) -> Result<Result<u32, cvars::CvarError>> {
        self.syscall("register", |Engine { common, services, .. }| {
            let id = services.register_cvar(
                common,
                &narrow(name),
                &narrow(default),
                cvar_flags(flags),
                &narrow(help),
            );
            Ok(id.map(|id| id as u32).map_err(Into::into))
        })
    }

    fn changes(&mut self) -> Result<Vec<cvars::Change>> {
        self.syscall("changes", |Engine { common, services, .. }| {
            let change = |(id, value)| cvars::Change { cvar: id as u32, value };
            Ok(services.changed_cvars(common).into_iter().map(change).collect())
        })
    }

    fn get(&mut self, name: String) -> Result<Option<String>> {
        self.syscall("get", |Engine { common, services, .. }| {
            Ok(common.read_cvar(&narrow(name), services.rights()).map(|cvar| cvar.text().to_owned()))
        })
    }

    fn describe(&mut self, name: String) -> Result<Option<cvars::CvarInfo>> {
        self.syscall("describe", |Engine { common, services, .. }| {
            Ok(common.read_cvar(&narrow(name), services.rights()).map(|cvar| cvars::CvarInfo {
                default: cvar.default_text().to_owned(),
                latched: cvar.latched_text().map(str::to_owned),
                range: cvar.range(),
                help: cvar.help().to_owned(),
                registered: cvar.is_registered(),
            }))
        })
    }

    fn set(&mut self, name: String, value: String) -> Result<Result<(), cvars::CvarError>> {
        self.syscall("set", |Engine { common, services, .. }| {
            let outcome = common.set_cvar(&narrow(name), &narrow(value), services.rights(), true);
            Ok(outcome.map(drop).map_err(Into::into))
        })
    }
}

impl From<CvarError> for cvars::CvarError {
    fn from(error: CvarError) -> Self {
        match error {
            CvarError::Protected { .. } => Self::Denied(error.to_string()),
            _ => Self::Refused(error.to_string()),
        }
    }
}

fn cvar_flags(flags: cvars::CvarFlags) -> CvarFlags {
    let pairs = [
        (cvars::CvarFlags::ARCHIVE, CvarFlags::ARCHIVE),
        (cvars::CvarFlags::USER_INFO, CvarFlags::USERINFO),
        (cvars::CvarFlags::SERVER_INFO, CvarFlags::SERVERINFO),
        (cvars::CvarFlags::SYSTEM_INFO, CvarFlags::SYSTEMINFO),
        (cvars::CvarFlags::LATCH, CvarFlags::LATCH),
        (cvars::CvarFlags::READ_ONLY, CvarFlags::ROM),
        (cvars::CvarFlags::CHEAT, CvarFlags::CHEAT),
    ];
    pairs.into_iter().filter_map(|(theirs, ours)| flags.contains(theirs).then_some(ours)).collect()
}

impl<H: ?Sized, L> commands::Host for Context<H, L> {
    fn register(&mut self, name: String, help: String) -> Result<Result<(), commands::CommandError>> {
        self.syscall("register", |Engine { common, services, .. }| {
            let outcome = common.commands.register(&narrow(name), &narrow(help), services.kind);
            Ok(outcome.map_err(|error| commands::CommandError::Refused(error.to_string())))
        })
    }

    fn run(&mut self, text: String) -> Result<Result<(), commands::CommandError>> {
        self.syscall("run", |Engine { common, services, .. }| {
            let text = narrow(text);
            if let Err(denial) = services.check_commands(common, &text) {
                return Ok(Err(commands::CommandError::Denied(denial.0)));
            }
            let outcome = common.buffer.append(&text, services.rights());
            Ok(outcome.map_err(|error| commands::CommandError::Refused(error.to_string())))
        })
    }
}

impl<H: ?Sized, L> files::Host for Context<H, L> {
    fn read(&mut self, path: String) -> Result<Result<Vec<u8>, files::FileError>> {
        self.syscall("read", |engine| {
            Ok(engine.common.read_for(engine.services.kind, &narrow(path)).map_err(Into::into))
        })
    }

    fn list(&mut self, folder: String, extension: String) -> Result<Vec<String>> {
        self.syscall("list", |engine| Ok(engine.common.vfs.list(&narrow(folder), &narrow(extension))))
    }

    fn write(&mut self, path: String, data: Vec<u8>) -> Result<Result<(), files::FileError>> {
        self.syscall("write", |engine| {
            Ok(engine.services.write_file(engine.common, &narrow(path), &data, false).map_err(Into::into))
        })
    }

    fn append(&mut self, path: String, data: Vec<u8>) -> Result<Result<(), files::FileError>> {
        self.syscall("append", |engine| {
            Ok(engine.services.write_file(engine.common, &narrow(path), &data, true).map_err(Into::into))
        })
    }

    fn set_aside(&mut self, path: String) -> Result<Result<String, files::FileError>> {
        self.syscall("set-aside", |engine| {
            Ok(engine.services.set_file_aside(engine.common, &narrow(path)).map_err(Into::into))
        })
    }
}

impl From<FileError> for files::FileError {
    fn from(error: FileError) -> Self {
        match error {
            FileError::NotFound => Self::NotFound,
            FileError::Denied(denial) => Self::Denied(denial.0),
            FileError::Failed(reason) => Self::Failed(reason),
        }
    }
}
