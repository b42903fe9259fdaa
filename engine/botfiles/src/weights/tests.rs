//! Made-up weights, and OpenArena's.

use harena_formats::FormatError;

use super::*;
use crate::testing::{with_files, with_installed};

const FIRST: WeightId = WeightId(0);

fn load(text: &str) -> Result<Weights, FormatError> {
    with_files(&[("botfiles/w.c", text)], |loader| Weights::load(loader, "w.c"))
}

fn one(rule: &str) -> Weights {
    load(&format!("weight \"it\" {rule}")).unwrap()
}

/// The least and the most of many undecided weighings, to the nearest ten.
fn spread(weights: &Weights, inventory: &[i32]) -> (f32, f32) {
    let mut random = Random::new(1);
    let drawn =
        (0..500).map(|_| (weights.weigh_undecided(FIRST, inventory, &mut random) / 10.0).round() * 10.0);
    drawn.fold((f32::MAX, 0.0), |(least, most), weight| (least.min(weight), most.max(weight)))
}

fn installed(file: &str) -> Weights {
    with_installed(|loader, _| Weights::load(loader, file)).unwrap()
}

#[test]
fn a_case_fades_in_from_the_one_before_but_the_default_does_not() {
    let weights = one(
        "{ switch (1) { case 50: return balance(200, 150, 250); case 100: return 20; default: return 3; } }",
    );
    let amounts = [i32::MIN, 49, 50, 75, 100, 999_998, i32::MAX];

    assert_eq!(amounts.map(|it| weights.weigh(FIRST, &[7, it])), [200.0, 200.0, 200.0, 110.0, 3.0, 3.0, 3.0]);
    assert_eq!(weights.weigh(FIRST, &[]), 200.0);
}

#[test]
fn cases_are_tried_in_the_order_written_whatever_their_numbers() {
    let hidden = one("switch (0) { case 1: return 1; default: return 2; case 5: return 3; }");
    let wide =
        one("switch (0) { case -2000000000: return 0; case 2000000000: return 8; default: return 0; }");

    assert_eq!([0, 3, 9].map(|amount| hidden.weigh(FIRST, &[amount])), [1.0, 2.0, 2.0]);
    assert_eq!(wide.weigh(FIRST, &[1_000_000_000]), 6.0);
}

#[test]
fn an_undecided_weight_covers_its_range_except_in_a_switch_inside_a_later_case() {
    let inner = "switch (1) { default: return balance(150, 100, 200); }";
    let weights = one(&format!("switch (0) {{ case 1: {inner} default: {{ {inner} }} }}"));

    assert_eq!(spread(&one("return balance(1, 100, 200);"), &[]), (100.0, 200.0));
    assert_eq!(spread(&one("return 70;"), &[]), (70.0, 70.0));
    assert_eq!(spread(&weights, &[0]), (100.0, 200.0));
    assert_eq!(spread(&weights, &[1]), (150.0, 150.0));
}

#[test]
fn a_sign_and_a_missing_default_only_warn() {
    let files = [("botfiles/w.c", "weight \"it\" switch (0) {\ncase 1: return -4;\n}")];
    let (weights, warnings) =
        with_files(&files, |loader| (Weights::load(loader, "w.c").unwrap(), loader.take_warnings()));

    assert_eq!([0, 1].map(|amount| weights.weigh(FIRST, &[amount])), [4.0, 0.0]);
    assert_eq!(
        warnings.iter().map(FormatError::cause).collect::<Vec<_>>(),
        [
            "line 2: the weight -4 is taken without its sign",
            "line 3: this switch has no default, so that is 0"
        ]
    );
}

#[test]
fn a_damaged_file_is_refused_with_its_line_and_the_cause() {
    let deep = "switch (0) { default: ".repeat(1000);
    let long = format!("switch (0) {{ {} }}", "case 1: return 1; ".repeat(8193));
    let many = format!("return 1; {}", "weight \"it\" return 1; ".repeat(512));
    for (rule, cause) in [
        ("retrun 1;", "return or switch"),
        ("return balance(1, 2);", ")"),
        ("return HEAVY;", "HEAVY"),
        ("{ return 1;", "end"),
        ("switch (-1) {", "-1 is not a place"),
        ("switch (0) { }", "case or default"),
        ("switch (0) { default: return 1; default: return 2; }", "only one case may be"),
        ("return 1; height", "height"),
        (&deep, "more than 16 deep"),
        (&long, "more than 8192 cases"),
        (&many, "more than 512 weights"),
    ] {
        let error = load(&format!("weight \"it\"\n{rule}")).unwrap_err().to_string();
        assert!(error.starts_with("botfiles/w.c: line 2: ") && error.contains(cause), "{error}");
    }
}

#[test]
fn every_installed_bots_weights_load_without_a_warning() {
    with_installed(|loader, vfs| {
        let mut files = vfs.list("botfiles/bots", ".c");
        files.retain(|file| file.ends_with("_i.c") || file.ends_with("_w.c"));
        // A blank form for authors, which no character names.
        files.retain(|file| file != "default_w.c");
        assert!(files.len() >= 40, "{files:?}");
        for file in files {
            let weights = Weights::load(loader, &format!("bots/{file}")).unwrap();
            assert!(weights.find("WEAPON_RAILGUN").or(weights.find("Railgun")).is_some(), "{file}");
            assert_eq!(loader.take_warnings(), []);
        }
    });
}

#[test]
fn written_weights_load_again() {
    let odd = r#"weight "a\"b\\c\n1" switch (3) { case 999999: return 0.5; case -2: return 4000000000.0; }"#;

    for weights in [installed("bots/sarge_w.c"), load(odd).unwrap()] {
        assert_eq!(load(&weights.to_string()).unwrap(), weights);
    }
    assert_eq!(
        one("switch (2) { case 1: return 1; default: return balance(2, 1.5, 3); }").to_string(),
        "weight \"it\" switch (2) {\n    case 1: return 1.000;\n    \
         default: return balance(2.000, 1.500, 3.000);\n}\n\n"
    );
}

#[test]
fn mutation_moves_only_balances_and_never_out_of_what_a_file_can_say() {
    let original = one("switch (0) { case 1: return 7; default: return balance(100, 90, 110); }");
    let (mut weights, mut random) = (original.clone(), Random::new(1));

    [0.0, -1.0, f32::NAN].into_iter().for_each(|strength| weights.mutate(strength, &mut random));
    assert_eq!(weights, original);

    weights.mutate(f32::INFINITY, &mut random);
    let moved = weights.weigh(FIRST, &[1]);
    assert!(moved != 100.0 && (80.0..=120.0).contains(&moved), "{moved}");

    (0..10_000).for_each(|_| weights.mutate(1.0, &mut random));
    let Balance { usual, least, most } = *weights.balances_mut()[0];
    assert!([0.0, least, usual, most, HEAVIEST].is_sorted() && most > 1000.0, "{weights}");
    assert_eq!(weights.weigh(FIRST, &[0]), 7.0);
}

#[test]
fn a_child_lies_between_its_parents_and_keeps_its_fixed_weights() {
    let bot = |fixed: u32, balance: &str| {
        one(&format!(
            "switch (0) {{ case 1: return {fixed}; default: switch (1) {{ default: return {balance}; }} }}"
        ))
    };
    let mut child = bot(1, "balance(0, 0, 0)");

    child.breed(&bot(2, "balance(10, 4, 20)"), &bot(3, "balance(30, 8, 40)")).unwrap();

    assert_eq!(child, bot(1, "balance(20, 6, 30)"));
}

#[test]
fn files_of_different_forms_are_not_bred() {
    let [sarge, major] = ["bots/sarge_i.c", "bots/major_i.c"].map(installed);
    let mut shorter = major.clone();
    shorter.named.pop();
    let mut child = sarge.clone();

    assert_eq!(child.breed(&major, &shorter), Err(Unlike("team_dom_pointBlue".into())));
    assert_eq!(child.breed(&installed("bots/sarge_w.c"), &major), Err(Unlike("item_armor_shard".into())));
    assert_eq!(child, sarge);
    child.breed(&sarge, &major).unwrap();
    assert!(child != sarge && child != major);
}
