//! What a bot remembers.

use super::*;

#[test]
fn the_stack_holds_seven_goals_and_gives_back_the_latest() {
    let mut stack = GoalStack::default();
    let tops = |stack: &GoalStack| [stack.top(), stack.second()].map(|goal| goal.map(|goal| goal.number));

    let refused = (1..).find(|&number| stack.push(Goal { number, ..Goal::default() }).is_err());
    assert_eq!((refused, tops(&stack)), (Some(8), [Some(7), Some(6)]));

    (0..6).for_each(|_| stack.pop());
    assert_eq!(tops(&stack), [Some(1), None]);
    stack.clear();
    stack.pop();
    assert_eq!(tops(&stack), [None, None]);
}

#[test]
fn avoidance_runs_out_and_can_be_shortened_or_lifted() {
    let places = Level::stocked(&[("armor", 600.0)]).places;
    let mut avoided = Avoided::default();
    [(1, 30.0), (1, 20.0), (2, 30.0), (3, 5.0), (4, f32::NAN)]
        .into_iter()
        .for_each(|(number, seconds)| avoided.set(number, 100.0, seconds));
    avoided.remove(2);

    assert_eq!([1, 2, 3, 4].map(|number| avoided.remaining(number, 110.0)), [10.0, 0.0, 0.0, 0.0]);
    assert_eq!(avoided.describe(&places, 110.0), ["goal 1 (Armor) is avoided for 10.0 s"]);
}

#[test]
fn of_too_many_avoided_goals_those_that_are_back_first_are_forgotten() {
    let mut avoided = Avoided::default();

    (1..=300).for_each(|number| avoided.set(number, 0.0, number as f32));

    assert_eq!([44, 45, 300].map(|number| avoided.remaining(number, 0.0)), [0.0, 45.0, 300.0]);
}

#[test]
fn a_reset_keeps_only_the_weights() {
    let mut bot = bot();
    bot.stack.push(Goal::default()).unwrap();
    bot.avoided.set(1, 0.0, 30.0);

    bot.reset();

    assert!(bot.weights.is_some() && bot.stack.top().is_none() && bot.avoided.remaining(1, 0.0) == 0.0);
}
