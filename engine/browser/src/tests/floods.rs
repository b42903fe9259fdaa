//! How much a ui, or a master, can make the browser send and keep.

use super::*;
use crate::{MAX_SERVERS, PING_SLOTS, Target};

/// Lets a ui use every way of sending to `address(n)`, 50 times in each frame.
fn flood(world: &mut World, seconds: u64, address: impl Fn(u32) -> String) {
    let mut count = 0;
    for _ in 0..seconds * 10 {
        for _ in 0..50 {
            count += 1;
            let address = address(count);
            world.browser.clear_ping_slot(count as usize % PING_SLOTS);
            world.command(UI, &format!("ping {address}"));
            world.command(UI, &format!("serverstatus {address}"));
            world.browser.ask_details(&Target::parse(&address).unwrap());
        }
        world.run(10);
        world.now += Duration::from_millis(90);
    }
}

#[test]
fn one_host_gets_ten_packets_a_second_whatever_the_port_or_the_address_in_its_network() {
    let spellings: [fn(u32) -> String; 2] =
        [|count| format!("192.0.2.1:{}", count + 1), |count| format!("2001:db8::{count:x}")];
    for address in spellings {
        let mut world = World::new();
        flood(&mut world, 10, address);
        assert!((100..=132).contains(&world.requests.len()), "{}", world.requests.len());
    }
}

#[test]
fn all_hosts_together_get_200_packets_a_second_and_in_the_end_20() {
    let mut world = World::new();
    let address = |count: u32| std::net::Ipv4Addr::from_bits(0x0A00_0000 + count).to_string();
    flood(&mut world, 10, address);
    assert!((1900..=2032).contains(&world.requests.len()), "{}", world.requests.len());
    flood(&mut world, 85, address);
    world.requests.clear();
    flood(&mut world, 10, address);
    assert!((190..=210).contains(&world.requests.len()), "{}", world.requests.len());
}

#[test]
fn names_are_looked_up_a_few_at_a_time() {
    let mut world = World::new();
    flood(&mut world, 10, |count| format!("host{count}.example"));
    assert_eq!(world.requests.len(), 8);
}

#[test]
fn searches_go_out_once_a_second_however_often_they_are_asked_for() {
    for (list, packets_each) in [(List::Local, 4), (List::Internet, 3)] {
        let mut world = World::new();
        for _ in 0..2000 {
            world.refresh(list);
            world.run(10);
        }
        assert!((20..=32).contains(&(world.requests.len() / packets_each)), "{}", world.requests.len());
    }
}

#[test]
fn an_endless_list_is_cut_with_a_message_and_all_the_rest_is_pinged() {
    let mut world = World::new();
    let listed: Vec<String> = (0..5000).map(|n| format!("198.18.{}.{}:27960", n / 250, n % 250)).collect();
    world.master(MASTER, &listed.iter().map(String::as_str).collect::<Vec<_>>());
    for at in &listed {
        world.serve(at, "Pit", 50);
    }
    world.refresh(List::Internet);
    world.run(21_000);

    let listing = world.browser.listing(List::Internet);
    assert_eq!(listing.problem(), Some("the list is full: it holds 4096 servers"));
    let answered = listing.servers().iter().filter(|server| server.reach == Reach::Answered(50));
    assert_eq!(answered.count(), MAX_SERVERS);
}

#[test]
fn a_busy_host_holds_up_no_other_and_its_wait_is_no_part_of_its_ping() {
    let mut world = World::new();
    let mut listed: Vec<String> = (1..=60).map(|port| format!("192.0.2.1:{port}")).collect();
    listed.push("192.0.2.2:1".to_owned());
    world.master(MASTER, &listed.iter().map(String::as_str).collect::<Vec<_>>());
    for at in &listed {
        world.serve(at, "Pit", 50);
    }
    world.refresh(List::Internet);
    world.run(300);
    assert_eq!(world.shown(List::Internet)[59..], ["192.0.2.1:60 Asked", "192.0.2.2:1 Pit 50"]);
    world.run(3000);
    assert!(world.shown(List::Internet).iter().all(|line| line.ends_with("Pit 50")));
}
