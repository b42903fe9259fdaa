//! What operators run beside a server: qstat, an rcon client and a log parser.
//!
//! Each scenario has a server of its own, and stays within the burst of ten queries that one address gets.

use std::process::Command;

use super::program::{Program, output_of, python};

const TWO_BOTS: &str = "+map oa_dm1 +addbot sarge 5 +addbot major 5";

#[test]
fn quakestat_lists_the_server_with_its_rules_and_players() {
    let server = Program::start(&format!("+set sv_hostname Yard +set g_password sesame {TWO_BOTS}"));

    for kind in ["-openarenas", "-q3s"] {
        let mut quakestat = Command::new("quakestat");
        quakestat.args(["-raw", "|", "-R", "-P", "-retry", "2", "-interval", "15", kind]);
        let listing = output_of(quakestat.arg(format!("127.0.0.1:{}", server.port)));

        let lines: Vec<Vec<&str>> = listing.lines().map(|line| line.split('|').collect()).collect();
        assert_eq!(lines[0].get(2..6), Some(&["Yard", "oa_dm1", "8", "2"][..]), "{listing}");
        for rule in ["protocol=71", "g_gametype=0", "fraglimit=20", "g_needpass=1"] {
            assert!(lines[1].contains(&rule), "{rule}: {listing}");
        }
        assert_eq!([lines[2][0], lines[3][0]], ["Sarge", "Major"], "{listing}");
    }
}

#[test]
fn an_rcon_client_runs_the_server_if_it_knows_the_password() {
    let server = Program::start(&format!("+set rconPassword hunter2 {TWO_BOTS}"));
    let rcon =
        |words: &[&str]| output_of(python(include_str!("rcon.py")).arg(server.port.to_string()).args(words));

    assert_eq!(rcon(&["guess", "kick Sarge"]).trim(), "The password is wrong.");
    let answers = rcon(&["hunter2", "kick Major", "status"]);

    let status = answers.split_once("map: oa_dm1").unwrap_or_else(|| panic!("{answers}")).1;
    assert!(status.contains("Sarge") && !status.contains("Major"), "{answers}");
    assert!(!server.console().contains("hunter2"), "{}", server.console());
}

#[test]
fn quakestats_reads_the_log_of_a_bot_match() {
    let rules = "+set sv_hostname Yard +set fraglimit 3 +set fixedtime 50 +set timedemo 1";
    let mut server = Program::start(&format!("{rules} {TWO_BOTS} +addbot grism 5"));
    server.wait_for("Exit: ");
    assert!(server.quit());

    let stats = output_of(python(include_str!("stats.py")).arg(server.home.path("baseoa/games.log")));

    // At this speed, more matches may have begun before the server quit.
    let (first_match, _) = stats.split_once("end Fraglimit hit.").unwrap_or_else(|| panic!("{stats}"));
    let lines: Vec<&str> = first_match.lines().collect();
    assert_eq!(lines[..4], ["start oa_dm1 FFA 3 Yard", "player Sarge", "player Major", "player Grism"]);
    let kills = lines.iter().filter(|line| line.starts_with("kill ")).count();
    let echoed = server.console().split("Exit: ").next().unwrap().matches("\nKill: ").count();
    assert!(kills >= 3 && kills == echoed, "{echoed}: {stats}");
}
