//! What the player reads after typing a command.

use super::*;

#[test]
fn each_command_prints_its_answer() {
    let mut world = World::new();
    world.master(MASTER, &["192.0.2.1:27960"]);
    world.serve("192.0.2.1:27960", "^2Pit", 40).is_nearby = true;
    let summary = "192.0.2.1:27960: 40 ms, 2/8 players on pit: Pit\n";

    assert_eq!(world.type_in("PING 192.0.2.1"), summary);
    assert_eq!(world.type_in("ping 192.0.2.2"), "192.0.2.2:27960 did not answer\n");
    assert_eq!(world.type_in("localservers"), format!("{summary}1 server from the local network\n"));
    assert_eq!(world.type_in("globalservers 1 70 ctf"), "1 server from 198.51.100.1:27950\n");
    assert_eq!(world.sent_to(MASTER)[0], "getservers 70 ctf");
    assert_eq!(world.shown(List::Internet), ["192.0.2.1:27960 Unasked"]);

    let status = world.type_in("serverstatus 192.0.2.1");
    assert!(status.contains("fraglimit               20\n") && status.contains("  0     12    48  Ana\n"));
}

#[test]
fn serverstatus_alone_asks_the_server_that_was_joined() {
    let mut world = World::new();
    let command = Command { args: Args::parse("serverstatus"), rights: Rights::Operator };
    world.browser.execute(&mut world.common, &command, Some(address("192.0.2.1:5")));
    world.run(10);
    assert!(world.sent_to("192.0.2.1:5")[0].starts_with("getstatus "));
}

#[test]
fn a_bad_command_says_what_is_wrong_and_sends_nothing() {
    let mut world = World::new();
    for (line, complaint) in [
        ("ping", "usage: ping [-4|-6] <server>"),
        ("serverstatus", "usage: serverstatus"),
        ("ping -5 192.0.2.1", "usage: ping"),
        ("ping -6 192.0.2.1", "IP versions"),
        ("ping 255.255.255.255", "is not a server's address"),
        ("globalservers", "usage: globalservers"),
        ("globalservers 6 71", "usage: globalservers"),
        ("globalservers 1 many", "usage: globalservers"),
        ("globalservers 2 71", "no master server is set in sv_master2\n"),
        ("globalservers 1 71 \"a b\"", "plain keywords"),
    ] {
        let printed = world.type_in(line);
        assert!(printed.contains(complaint), "{line}: {printed}");
    }
    assert_eq!(world.requests, []);
}
