//! Runs each classic example, compares its story with a snapshot, and compares its costs with
//! those that an exhaustive solver found for the same scene as a domain file.

#![expect(dead_code, reason = "each example has a `main` of its own")]

#[path = "../../examples/archer.rs"]
mod archer;
#[path = "../../examples/dinner.rs"]
mod dinner;
#[path = "../../examples/dungeon.rs"]
mod dungeon;
#[path = "../../examples/guard.rs"]
mod guard;
#[path = "../../examples/household.rs"]
mod household;
#[path = "../../examples/matchsticks.rs"]
mod matchsticks;
#[path = "../../examples/own_agent.rs"]
mod own_agent;
#[path = "../../examples/soldier.rs"]
mod soldier;

use std::error::Error;
use std::fs;
use std::io::Write;

type Tell = fn(&mut dyn Write) -> Result<(), Box<dyn Error>>;

/// An example answers its case's queries in their order.
fn checked_story(tell: Tell, case: &str) -> String {
    let story = story(tell);
    let costs = story.lines().filter_map(|line| match line.strip_prefix("  cost ") {
        Some(rest) => Some(Some(rest.split_once(':').unwrap().0.parse::<f64>().unwrap())),
        None => (line == "  no plan exists").then_some(None),
    });

    let path = format!("{}/../testdata/cases/{case}.queries.jsonl", env!("CARGO_MANIFEST_DIR"));
    let queries = fs::read_to_string(path).unwrap();
    let optima = queries
        .lines()
        .map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap()["cost"].as_f64());
    assert_eq!(Vec::from_iter(costs), Vec::from_iter(optima), "{story}");
    story
}

#[test]
fn guard() {
    insta::assert_snapshot!(checked_story(guard::tell, "repair"));
}

#[test]
fn soldier() {
    insta::assert_snapshot!(checked_story(soldier::tell, "rts_soldier"));
}

#[test]
fn dungeon() {
    insta::assert_snapshot!(checked_story(dungeon::tell, "dungeon"));
}

#[test]
fn household() {
    insta::assert_snapshot!(checked_story(household::tell, "household"));
}

#[test]
fn an_agent_built_from_the_parts_replans_and_is_interrupted() {
    let story = story(own_agent::tell);
    let expected = [
        "0 plans fetch_axe, cross, chop",
        "1 plans fetch_axe, wade, chop",
        "2 fetch_axe: Succeeded",
        "5 wade: Succeeded",
        "6 chop: Interrupted(NewGoal)",
        "6 plans shout",
        "7 shout: Succeeded",
        "7 plans chop",
        "11 chop: Succeeded",
    ];
    assert_eq!(Vec::from_iter(story.lines().map(str::trim_start)), expected);
}

fn story(tell: Tell) -> String {
    let mut story = Vec::new();
    tell(&mut story).unwrap();
    String::from_utf8(story).unwrap()
}

#[test]
fn the_archer_aims_every_shot_and_searches_once() {
    let story = story(archer::tell);
    // Two hits in two shots cost 4, and in three 6. Two misses cost 4 + 20, and one of each and then a miss 6 + 20.
    let cost = 0.64 * 4.0 + 0.256 * 6.0 + 0.04 * 24.0 + 0.064 * 26.0;
    assert!(story.starts_with(&format!("Expected cost {cost:.3}, success 89.6%")), "{story}");
    assert_eq!(story.matches("searched").count(), 1, "{story}");
    assert!(
        story.contains("shoot finished with none of its outcomes\n")
            && story.ends_with("goal slay achieved\n"),
        "{story}"
    );
}

#[test]
fn the_agent_is_lost_on_a_multiple_of_four_until_the_player_errs() {
    let story = story(matchsticks::tell);
    let expected = [
        "12 left: agent_takes_1, and foresees a loss",
        "11 left: player_takes_1",
        "10 left: agent_takes_2, and foresees a win",
        "8 left: player_takes_1",
        "7 left: agent_takes_3, and foresees a win",
        "4 left: player_takes_1",
        "3 left: agent_takes_3, and foresees a win",
        "The agent wins.",
    ];
    assert_eq!(Vec::from_iter(story.lines()), expected);
}

#[test]
fn ann_gets_the_cheapest_willing_housemate_to_cook() {
    let story = story(dinner::tell);
    let evenings = Vec::from_iter(story.split("has food").skip(1));
    // Alone she spends 18 + 12. A chat and asking cost 3, on top of 8 for Bob with food, 26 for Bob
    // without, and 24 for Cat.
    let expected: [&[&str]; 3] = [
        &["Ann plans chat(Bob), ask_to_cook(Bob), eat", "Bob plans cook\n"],
        &["Bob refuses make_dinner(Bob)", "Ann plans chat(Cat), ask_to_cook(Cat), eat"],
        &["agent 1 would spend 26", "Cat agrees to make_dinner(Cat)", "Cat plans shop, cook"],
    ];
    assert_eq!(evenings.len(), expected.len());
    for (evening, lines) in evenings.into_iter().zip(expected) {
        assert!(lines.iter().all(|line| evening.contains(line)), "{story}");
        assert!(evening.contains("Ann goal dine achieved"), "{story}");
    }
}
