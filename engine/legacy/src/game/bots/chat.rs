//! Chat states, and the traps that work on a message's text.

use bytemuck::Zeroable;
use harena_botfiles::chat::{self, Audience, ChatState, Gender, VARIABLES};
use harena_botlib::{Remark, Slip};
use harena_formats::text;
use harena_vm::host::Checked;

use super::layout::{MESSAGE_SIZE, RawMatch, RawMessage, RawVariable, chars};
use super::{Game, NO_CHAT, Tried};
use crate::trap::Trap;

const MAX_NAME: usize = 31;

/// A C `char` of -1. The original takes any offset over 127 for that too, and so loses the end of a long message.
const NO_VARIABLE: u8 = u8::MAX;

impl Trap<'_, Game> {
    pub(super) fn new_chat_state(&mut self) -> Tried<i32> {
        Ok(self.library().chats.add(ChatState::default())?)
    }

    pub(super) fn free_chat_state(&mut self) -> Tried {
        let handle = self.word(0);
        Ok(self.library().chats.remove(handle)?)
    }

    /// A chat state, a file, and the name of a chat in it.
    pub(super) fn load_chat(&mut self) -> Tried<i32> {
        let (file, name) = (self.string(1)?, self.string(2)?);
        self.chat()?.lines = None;
        let lines = self.with_files(|library, files| library.load_lines(&file, &name, files));
        let code = if lines.is_some() { 0 } else { NO_CHAT };
        self.chat()?.lines = lines;
        Ok(code)
    }

    pub(super) fn set_chat_gender(&mut self) -> Tried {
        self.chat()?.speaker.gender = Gender::from_number(self.word(1));
        Ok(())
    }

    /// A chat state, its name and its client.
    pub(super) fn set_chat_name(&mut self) -> Tried {
        let (name, client, chat) = (self.string(1)?, self.word(2), self.chat()?);
        (chat.speaker.name, chat.client) = (text::truncate(&name, MAX_NAME).to_owned(), client);
        Ok(())
    }

    /// A chat state, a kind and a text.
    pub(super) fn queue_message(&mut self) -> Tried {
        let (kind, text, now) = (self.word(1), self.string(2)?, self.library().now());
        self.chat().map(|chat| chat.inbox.push(kind, &text, now))
    }

    pub(super) fn remove_message(&mut self) -> Tried {
        let message = self.word(1);
        self.chat().map(|chat| chat.inbox.remove(message))
    }

    /// Answers with the message's handle, or 0. It stays in the queue.
    pub(super) fn first_message(&mut self) -> Tried<i32> {
        let Some(first) = self.chat()?.inbox.first() else { return Ok(0) };
        let raw =
            RawMessage { handle: first.handle, time: first.time, kind: first.kind, text: chars(&first.text) };
        self.memory.write(self.word(1), &raw)?;
        Ok(raw.handle)
    }

    pub(super) fn message_count(&mut self) -> Tried<i32> {
        Ok(self.chat()?.inbox.len() as i32)
    }

    /// A chat state and an occasion. Answers with how many lines it has for that.
    pub(super) fn chat_count(&mut self) -> Tried<i32> {
        let occasion = self.string(1)?;
        let count = self.chat()?.lines.as_ref().map_or(0, |lines| lines.count(&occasion));
        if count > 0 && self.library().variables.is_on("bot_testichat") {
            self.common.println(format_args!("Lines for {occasion}: {count}"));
        }
        Ok(count as i32)
    }

    /// A chat state, an occasion, a context of synonyms, and the variables.
    pub(super) fn compose_chat(&mut self) -> Tried {
        self.compose(Remark::On(&self.string(1)?), 3).map(drop)
    }

    /// A chat state, what it has heard, the contexts of its answer and of that, and the variables.
    pub(super) fn compose_reply(&mut self) -> Tried<bool> {
        let has_reply = self.compose(Remark::To(&self.string(1)?, self.word(3).cast_unsigned()), 4)?;
        if has_reply && self.library().variables.is_on("bot_testrchat") {
            self.print_chat()?;
        }
        Ok(has_reply)
    }

    pub(super) fn chat_length(&mut self) -> Tried<i32> {
        Ok(text::len(&self.chat()?.draft) as i32)
    }

    pub(super) fn take_chat(&mut self) -> Tried {
        let draft = std::mem::take(&mut self.chat()?.draft);
        Ok(self.answer_string(1, &draft)?)
    }

    /// A chat state, a client, and whether the message is for all, the team or that client.
    pub(super) fn enter_chat(&mut self) -> Tried {
        if self.library().variables.is_on("bot_testichat") {
            return self.print_chat();
        }
        let audience = match self.word(2) {
            1 => Audience::Team,
            2 => Audience::One(self.word(1)),
            _ => Audience::All,
        };
        let chat = self.chat()?;
        let (command, client) = (chat.take_command(audience), chat.client);
        command.map_or(Ok(()), |command| self.command_as(client, &command))
    }

    /// A text, a part, and whether case matters. Answers with where that first is, or -1.
    pub(super) fn find_text(&mut self) -> Tried<i32> {
        if !self.flag(0) || !self.flag(1) {
            return Ok(-1);
        }
        let (whole, part) = (self.string(0)?, self.string(1)?);
        Ok(chat::find(&whole, &part, self.flag(2)).map_or(-1, |at| at as i32))
    }

    /// A text, where the match goes, and the contexts of the templates to try.
    pub(super) fn find_match(&mut self) -> Tried<bool> {
        let (message, [_, address, contexts]) = (self.string(0)?, self.words());
        let Some(found) = self.library().language().find_match(&message, contexts.cast_unsigned()) else {
            let message = text::truncate(&message, MESSAGE_SIZE - 1).trim_end_matches('\n');
            self.memory.write_string(address, MESSAGE_SIZE as i32, message)?;
            return Ok(false);
        };
        let variables = found.variables.map(|range| {
            let (offset, length) = range.map_or((NO_VARIABLE, 0), |it| (it.start as u8, it.len() as i32));
            RawVariable { offset, length, ..Zeroable::zeroed() }
        });
        let raw = RawMatch { text: chars(&found.text), kind: found.kind, subkind: found.subkind, variables };
        self.memory.write(address, &raw)?;
        Ok(true)
    }

    /// A match, a variable's number, and a buffer, of which only so much is written as the value needs.
    pub(super) fn match_variable(&mut self) -> Tried {
        let ([_, number, buffer, size], found) = (self.words(), self.memory.read::<RawMatch>(self.word(0))?);
        let variable = found.variables.get(number.cast_unsigned() as usize);
        let value = variable.filter(|it| it.offset != NO_VARIABLE).map_or_else(String::new, |it| {
            let rest = found.text[usize::from(it.offset)..].iter().take(it.length.max(0) as usize);
            rest.take_while(|&&byte| byte != 0).map(|&byte| char::from(byte)).collect()
        });
        self.memory.write_string(buffer, size.min(text::len(&value) as i32 + 1), &value)?;
        variable.map(drop).ok_or_else(|| Slip(format!("a match has no variable {number}")).into())
    }

    pub(super) fn tidy_text(&mut self) -> Tried {
        Ok(self.rewrite(&chat::tidy(&self.string(0)?))?)
    }

    /// A text, which may grow to the size of a message, and a context.
    pub(super) fn replace_synonyms(&mut self) -> Tried {
        let (message, context) = (self.string(0)?, self.word(1).cast_unsigned());
        let replaced = self.library().language().replace_synonyms(&message, context);
        Ok(self.rewrite(&replaced)?)
    }

    /// Puts `text` in place of the first argument's. Nothing says how much room there is, so it takes no more
    /// than it needs.
    fn rewrite(&mut self, text: &str) -> Checked {
        match self.word(0) {
            0 => Ok(()),
            address => self.memory.write_string(address, text::len(text) as i32 + 1, text),
        }
    }

    /// The variables are the arguments from `first` on, each null or a text.
    fn compose(&mut self, remark: Remark<'_>, first: usize) -> Tried<bool> {
        let mut variables: [Option<String>; VARIABLES] = Default::default();
        for (argument, variable) in (first..).zip(&mut variables) {
            *variable = self.flag(argument).then(|| self.string(argument)).transpose()?;
        }
        let (handle, context) = (self.word(0), self.word(2).cast_unsigned());
        let said =
            self.library().compose(handle, remark, variables.each_ref().map(Option::as_deref), context);
        self.pass_on_notes();
        Ok(said?)
    }

    /// For whoever is trying out a chat file.
    fn print_chat(&mut self) -> Tried {
        let draft = std::mem::take(&mut self.chat()?.draft);
        if !draft.is_empty() {
            self.common.println(draft);
        }
        Ok(())
    }

    fn chat(&mut self) -> Tried<&mut ChatState> {
        let handle = self.word(0);
        Ok(self.library().chats.get_mut(handle)?)
    }
}
