//! What a server with no file of matches has of all that.

use std::net::{TcpListener, UdpSocket};

use harena_protocol::ConnectError;

use crate::rig::{self, Home, Player};

#[test]
#[cfg(unix)]
fn it_is_measured_and_drains_until_the_map_changes() {
    let mut server =
        Home::with(&[]).start("--metrics 0 --drain 600 --log-format json", "+map oa_dm1 +addbot sarge");
    let port = server.listening();
    let _ana = Player::join(port).unwrap();
    let metrics =
        ["players", "bots", "sent_bytes_total", "received_packets_total", "frame_duration_seconds_count"];
    metrics.iter().for_each(|name| server.await_metric(&format!("harena_{name}{{match=\"main\"}}"), 1.0));
    assert!(
        (0.001..0.5).contains(&server.metric("harena_budget_used_ratio{match=\"main\",budget=\"memory\"}"))
    );
    assert_eq!(["/ready", "/health", "/other"].map(|path| server.get(path).0), [200, 200, 404]);

    server.signal("TERM");
    server.expect("The server closes after this map. That is in 10 minutes");
    assert!(
        matches!(Player::join(port), Err(ConnectError::Refused(reason)) if reason.contains("is closing"))
    );
    assert_eq!(["/ready", "/health"].map(|path| server.get(path).0), [503, 200]);
    server.type_in("map oa_dm3");

    server.finish();
    let parse = |line: &String| serde_json::from_str::<serde_json::Value>(line).expect(line);
    assert_eq!(server.unread.iter().map(parse).filter(|it| it["message"] == "ShutdownGame:").count(), 2);
}

#[test]
#[cfg(unix)]
fn a_second_signal_ends_a_drain_in_good_order() {
    let mut server = Home::with(&[]).start("--drain 600", "+map oa_dm1");
    let _ana = Player::join(server.listening()).unwrap();
    server.signal("TERM");
    server.expect("The server closes");
    // Any sooner, it would be taken for an echo of the first.
    std::thread::sleep(std::time::Duration::from_millis(300));

    server.signal("TERM");

    server.finish();
    server.expect("ShutdownGame");
}

#[test]
fn a_busy_port_is_named() {
    let (udp, tcp) = (UdpSocket::bind("127.0.0.1:0").unwrap(), TcpListener::bind("127.0.0.1:0").unwrap());
    let [udp_port, tcp_port] = [udp.local_addr(), tcp.local_addr()].map(|address| address.unwrap().port());
    let home = Home::with(&[]);

    let output = home
        .command(&format!("--metrics {tcp_port}"), &format!("+set net_port {udp_port}"))
        .output()
        .unwrap();

    let [out, error] = [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    assert!(out.contains(&format!("WARNING: port {udp_port} is taken, so players need port")), "{out}");
    assert!(output.status.code() == Some(1) && error.contains(&format!("127.0.0.1:{tcp_port}")), "{error}");
}

#[test]
fn settings_and_bans_that_the_disk_has_refused_are_saved_when_it_takes_them() {
    let home = Home::with(&[("baseoa/q3config_server.cfg/in the way", b"")]);
    let mut server = home.start("", "+seta motto hello +banaddr 192.0.2.1");
    server.expect("the settings are not saved");
    let [settings, bans] =
        ["q3config_server.cfg", "serverbans.dat"].map(|it| server.home.path("baseoa").join(it));
    std::fs::remove_file(&bans).and_then(|()| std::fs::create_dir(&bans)).unwrap();
    server.type_in("banaddr 192.0.2.2");
    server.expect("unless a later try saves it");

    [&settings, &bans].into_iter().for_each(|folder| std::fs::remove_dir_all(folder).unwrap());
    server.type_in("quit");

    server.finish();
    let [settings, bans] = [settings, bans].map(|file| std::fs::read_to_string(file).unwrap());
    assert!(settings.contains("hello") && bans.contains("192.0.2.2"), "{settings}{bans}");
}

#[test]
#[cfg(unix)]
fn it_plays_and_quits_while_nobody_reads_standard_output() {
    let (home, (_reader, output)) = (Home::with(&[]), rig::full_output());

    assert!(rig::succeeds(home.command("", "+map oa_dm1 +wait 4 +quit").stdout(output)));

    assert!(std::fs::read_to_string(home.path("baseoa/games.log")).unwrap().contains("ShutdownGame"));
}

#[test]
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn the_memory_that_compiling_its_game_took_is_given_back() {
    let home = Home::with(&[]);
    let mut command = home.command("", "+map oa_dm1 +echo has begun");
    command.env("XDG_CACHE_HOME", home.path("cache"));
    let mut server = home.start_with(command);
    server.expect("has begun");

    // If nothing is given back, it holds 65 MiB.
    assert!(rig::eventually(|| server.own_memory() < 45 << 10), "{} KiB", server.own_memory());
}
