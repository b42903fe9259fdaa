use super::*;

#[derive(Default)]
struct Play {
    scripts: Scheduler,
    said: Vec<&'static str>,
    lit: bool,
}

impl Host for Play {
    type Game<'a> = Self;

    fn scheduler<'g>(play: &'g mut Self::Game<'_>) -> &'g mut Scheduler {
        &mut play.scripts
    }
}

impl Play {
    fn starting(scripts: &[&str]) -> Self {
        let mut play = Self::default();
        scripts.iter().for_each(|script| play.scripts.start(script));
        play
    }

    /// What is said in a frame that comes `elapsed` milliseconds after the last.
    fn frame(&mut self, book: &Book<Self>, elapsed: u32) -> String {
        assert_eq!(book.run(self, elapsed), []);
        std::mem::take(&mut self.said).join(" ")
    }

    fn hear(&mut self, book: &Book<Self>, event: &str) -> String {
        self.scripts.signal(event);
        self.frame(book, 50)
    }

    fn saved_and_loaded(&self) -> Self {
        let bytes = rmp_serde::to_vec_named(&self.scripts).unwrap();
        Self { scripts: rmp_serde::from_slice(&bytes).unwrap(), ..Self::default() }
    }
}

fn say(script: &mut Script<Play>, word: &'static str) {
    script.run(move |play| play.said.push(word));
}

/// A book with one script, `main`, and a play in which that has had its first turn.
fn begin(write: impl FnOnce(&mut Script<Play>)) -> (Book<Play>, Play) {
    let (mut book, mut play) = (Book::default(), Play::starting(&["main"]));
    book.add("main", write);
    play.frame(&book, 50);
    (book, play)
}

/// A script that waits for `wait`, and then says "over".
fn waiting_for(wait: Wait<Play>) -> (Book<Play>, Play) {
    begin(|script| {
        script.wait(wait);
        say(script, "over");
    })
}

#[test]
fn a_sleep_lasts_its_time_and_then_the_script_ends() {
    let (book, mut play) = waiting_for(after(120));
    assert_eq!([50, 50, 50].map(|elapsed| play.frame(&book, elapsed)), ["", "", "over"]);
    assert!(!play.scripts.is_running("main"));
}

#[test]
fn an_event_counts_only_during_the_wait_for_it() {
    let (book, mut play) = begin(|script| {
        script.wait(event("knock"));
        say(script, "who");
        script.wait(event("knock"));
        script.wait(event("name"));
        say(script, "enter");
    });
    let events = ["name", "knock", "name", "knock", "cough", "name"];
    assert_eq!(events.map(|event| play.hear(&book, event)), ["", "who", "", "", "", "enter"]);
}

#[test]
fn any_takes_the_first_and_all_remembers_events() {
    let (book, mut play) = waiting_for(any([event("a"), event("b")]));
    assert_eq!(play.hear(&book, "b"), "over");

    let (book, mut play) = waiting_for(all([event("a"), event("b"), after(200)]));
    assert_eq!(["b", "c", "a", "c"].map(|event| play.hear(&book, event)), ["", "", "", "over"]);
}

#[test]
fn a_condition_is_asked_in_each_frame() {
    let (book, mut play) = begin(|script| {
        script.wait_until(|play| play.lit);
        say(script, "over");
    });
    assert_eq!(play.frame(&book, u32::MAX), "");
    play.lit = true;
    assert_eq!(play.frame(&book, 50), "over");
}

#[test]
fn a_time_out_takes_its_own_steps_but_loses_a_tie() {
    let impatient = || {
        begin(|script| {
            script.wait_at_most(50, event("bus"), |script| say(script, "walk"));
            say(script, "arrive");
        })
    };
    let (book, mut play) = impatient();
    assert_eq!(play.hear(&book, "tram"), "walk arrive");
    let (book, mut play) = impatient();
    assert_eq!(play.hear(&book, "bus"), "arrive");
}

#[test]
fn branches_and_loops_follow_the_game() {
    let (book, mut play) = begin(|script| {
        script.repeat_while(|play| !play.lit, |script| script.sleep(50));
        script.either(|play| play.lit, |script| say(script, "day"), |script| say(script, "night"));
        script.when(|play| !play.lit, |script| say(script, "stumble"));
        script.when(|play| play.lit, Script::finish);
        say(script, "never");
    });
    assert_eq!(play.frame(&book, 50), "");
    play.lit = true;
    assert_eq!(play.frame(&book, 50), "day");
    assert!(!play.scripts.is_running("main"));
}

#[test]
fn scripts_take_turns_in_the_order_of_their_starts() {
    let mut book = Book::default();
    for name in ["a", "b", "c"] {
        book.add(name, |script| {
            script.start("b");
            script.repeat(|script| {
                say(script, name);
                script.wait(event("go"));
            });
        });
    }
    let mut play = Play::starting(&["c", "a"]);
    assert_eq!([play.frame(&book, 50), play.hear(&book, "go")], ["c a b", "c a b"]);
}

#[test]
fn a_script_hears_an_event_that_it_caused_before_waiting() {
    let (book, mut play) = begin(|script| {
        script.signal("echo");
        script.wait(event("echo"));
        say(script, "heard");
    });
    assert_eq!(play.frame(&book, 50), "heard");
}

#[test]
fn a_call_waits_and_a_stop_takes_all_descendants() {
    let mut book = Book::default();
    book.add("main", |script| {
        script.call("child");
        say(script, "back");
        script.wait(any([]));
    });
    book.add("child", |script| {
        script.start("grandchild");
        script.sleep(100);
    });
    book.add("grandchild", |script| script.wait(any([])));
    book.add("stranger", |script| script.wait(any([])));

    let mut play = Play::starting(&["main", "stranger"]);
    assert_eq!([(); 4].map(|()| play.frame(&book, 50)), ["", "", "", "back"]);
    assert!(play.scripts.is_running("grandchild"));
    play.scripts.stop("main");
    assert_eq!(play.scripts.to_string(), "stranger: has waited 150 ms for ()\n");
}

#[test]
fn a_script_that_stops_itself_takes_no_further_step() {
    let (book, mut play) = begin(|script| {
        script.sleep(50);
        script.stop("main");
        say(script, "ghost");
    });
    assert_eq!(play.frame(&book, 50), "");
    assert!(!play.scripts.is_running("main"));
}

#[test]
fn neither_endless_loops_nor_endless_starts_hang_a_frame() {
    let mut book = Book::default();
    book.add("spin", |script| script.repeat(|script| script.repeat(|script| say(script, "spin"))));
    for (name, other) in [("ping", "pong"), ("pong", "ping")] {
        book.add(name, |script| {
            say(script, name);
            script.start(other);
        });
    }
    let mut play = Play::starting(&["spin", "ping"]);
    assert_eq!([(); 2].map(|()| play.frame(&book, 50)), ["spin spin ping pong", "spin ping pong"]);
}

#[test]
fn a_save_keeps_time_waited_and_events_heard_or_on_their_way() {
    let (book, mut play) = waiting_for(all([event("a"), event("b"), after(150)]));
    play.hear(&book, "a");
    play.scripts.signal("b");
    let mut play = play.saved_and_loaded();
    assert_eq!([50, 50].map(|elapsed| play.frame(&book, elapsed)), ["", "over"]);
}

/// A play that has slept for 400 of 1,000 milliseconds under the mark "two", loaded under new code.
fn edited(write: impl FnOnce(&mut Script<Play>)) -> (Book<Play>, Play) {
    let (mut book, mut play) = begin(|script| {
        script.mark("one");
        script.mark("two");
        script.sleep(1000);
    });
    play.frame(&book, 400);
    book.add("main", write);
    (book, play.saved_and_loaded())
}

fn rewound(mark: Option<&str>) -> [Detour; 1] {
    [Detour::Rewound { script: "main".into(), mark: mark.map(Into::into) }]
}

#[test]
fn edits_around_a_wait_leave_the_script_in_it_with_the_new_duration() {
    let (book, mut play) = edited(|script| {
        script.sleep(9000);
        script.mark("two");
        say(script, "skipped");
        script.wait(event("new"));
        script.sleep(500);
        say(script, "new");
    });
    assert_eq!([50, 50].map(|elapsed| play.frame(&book, elapsed)), ["", "new"]);
}

#[test]
fn a_wait_that_cannot_be_told_from_another_goes_back_to_its_mark() {
    let (book, mut play) = edited(|script| {
        say(script, "top");
        script.mark("two");
        say(script, "again");
        script.sleep(1000);
        script.sleep(1000);
    });
    assert_eq!(book.run(&mut play, 50), rewound(Some("two")));
    assert_eq!(play.said, ["again"]);
    assert_eq!(play.scripts.to_string(), "main, after 'two': has waited 0 ms for time\n");
}

#[test]
fn a_lost_mark_gives_way_to_an_earlier_one_or_to_the_top() {
    let (book, mut play) = edited(|script| script.mark("one"));
    assert_eq!(book.run(&mut play, 50), rewound(Some("one")));
    let (book, mut play) = edited(|script| say(script, "top"));
    assert_eq!(book.run(&mut play, 50), rewound(None));
    assert_eq!(play.said, ["top"]);
}

#[test]
fn a_script_that_is_gone_ends_and_is_reported_once() {
    let (_, mut play) = waiting_for(after(1000));
    assert_eq!(Book::<Play>::default().run(&mut play, 50), [Detour::Missing("main".into())]);
    assert_eq!(play.frame(&Book::default(), 50), "");
}

#[test]
fn a_script_can_be_started_at_a_mark() {
    let (book, mut play) = begin(|script| {
        script.sleep(1000);
        script.mark("finale");
        say(script, "bow");
    });
    play.scripts.start_at("main", "finale");
    assert_eq!(play.frame(&book, 50), "bow");
    play.scripts.start_at("main", "encore");
    assert_eq!(book.run(&mut play, 50), rewound(None));
}

#[test]
#[should_panic(expected = "two marks called 'here'")]
fn marks_must_differ() {
    begin(|script| (0..2).for_each(|_| script.mark("here")));
}
