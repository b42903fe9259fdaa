//! What server browsers and masters are told.

use harena_console::Rights;
use harena_formats::info::Info;
use harena_formats::text;
use harena_protocol::Configstrings;

use crate::running::{Match, Shared};

/// The answer repeats the asker's challenge, which must not make it much longer.
const MAX_CHALLENGE_BYTES: usize = 128;

impl Match {
    /// The answer to `getinfo`. Private slots are left out, so that a server with only those free looks full.
    pub fn info_response(&self, common: &Shared, challenge: &str) -> Option<String> {
        let (cvars, settings) = (&common.cvars, &self.settings);
        let by_name = |name| cvars.get(name, Rights::Operator).map_or("", |cvar| cvar.text());
        let unless_zero = |id| Some(cvars[id].int()).filter(|&it| it != 0).map(|it| it.to_string());
        let public = self.level.slots.get(self.private_slots(common)..).unwrap_or_default();
        let clients = public.iter().flatten();

        let mut info = with_challenge(Info::default(), challenge)?;
        for (key, value) in [
            ("gamename", cvars[settings.game_name].text().to_owned()),
            ("protocol", settings.advertised_protocol(cvars).to_string()),
            ("hostname", text::truncate(cvars[settings.host_name].text(), 256).to_owned()),
            ("mapname", self.level.map.name.clone()),
            ("clients", clients.clone().count().to_string()),
            ("g_humanplayers", clients.filter(|slot| !slot.is_bot()).count().to_string()),
            ("sv_maxclients", public.len().to_string()),
            ("gametype", cvars[settings.game_type].int().to_string()),
            ("pure", u8::from(self.paks.is_pure()).to_string()),
            ("g_needpass", harena_console::leading_int(by_name("g_needpass")).to_string()),
            ("minPing", unless_zero(settings.min_ping).unwrap_or_default()),
            ("maxPing", unless_zero(settings.max_ping).unwrap_or_default()),
            ("game", if self.level.hides_mod { "" } else { by_name("fs_game") }.to_owned()),
        ] {
            // Each is a number, or a cvar that can hold nothing that an info string cannot.
            info.set(key, &value).ok();
        }
        Some(format!("infoResponse\n{info}"))
    }

    /// The answer to `getstatus`.
    pub fn status_response(&mut self, common: &mut Shared, challenge: &str) -> Option<String> {
        self.level.share_cvars(common);
        let serverinfo = Info::parse(self.level.configstrings.get(Configstrings::SERVER_INFO));
        let mut response = format!("statusResponse\n{}\n", with_challenge(serverinfo, challenge)?);
        for (client, slot) in self.level.clients() {
            // Tools take a ping of 0 for a bot.
            let ping = if slot.is_active() { slot.ping().max(u16::from(!slot.is_bot())) } else { 999 };
            response += &format!("{} {ping} \"{}\"\n", self.score(client), slot.full_name());
        }
        Some(response)
    }
}

fn with_challenge(mut info: Info, challenge: &str) -> Option<Info> {
    (text::len(challenge) <= MAX_CHALLENGE_BYTES && info.set("challenge", challenge).is_ok()).then_some(info)
}
