//! A map's entity text: a `{ "key" "value" ... }` block for each entity.

use glam::Vec3;

use crate::FormatError;
use crate::tokens::{Token, Tokens, leading_number};

/// One entity as the mapper wrote it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct MapEntity {
    pairs: Vec<(String, String)>,
}

impl MapEntity {
    /// Keys and values in the order written, repeated keys included.
    pub fn pairs(&self) -> &[(String, String)] {
        &self.pairs
    }

    /// The first value for `key`, in any letter case.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.pairs.iter().find(|(name, _)| name.eq_ignore_ascii_case(key)).map(|(_, value)| value.as_str())
    }

    /// The finite number that the value for `key` starts with. As in the games, other words count as zero.
    pub fn number(&self, key: &str) -> Option<f32> {
        self.get(key).map(|value| leading_number(value.trim_start()))
    }

    /// The three numbers for `key`, each read as by [`Self::number`]. Missing ones are zero.
    pub fn vector(&self, key: &str) -> Option<Vec3> {
        let mut words = self.get(key)?.split_whitespace();
        Some(Vec3::from_array(std::array::from_fn(|_| words.next().map_or(0.0, leading_number))))
    }
}

/// The entities of `text`, in order. In a map, the first is the world's.
pub fn parse(file: &str, text: &str) -> Result<Vec<MapEntity>, FormatError> {
    let mut tokens = Tokens::new(text);
    let mut entities = Vec::new();
    while let Some(opening) = tokens.next() {
        let entity = read_entity(opening, &mut tokens).map_err(|(line, cause)| {
            FormatError::new(file, format!("entities[{}], line {line}: {cause}", entities.len()))
        })?;
        entities.push(entity);
    }
    Ok(entities)
}

/// The world's entity, whatever follows it. It is empty if it is broken.
pub fn world(text: &str) -> MapEntity {
    let mut tokens = Tokens::new(text);
    tokens.next().and_then(|opening| read_entity(opening, &mut tokens).ok()).unwrap_or_default()
}

/// Fails with the line at fault and the cause.
fn read_entity(opening: Token, tokens: &mut Tokens) -> Result<MapEntity, (usize, String)> {
    if !opening.is_brace("{") {
        return Err((opening.line, format!("expected {{ but found \"{}\"", opening.text)));
    }
    let mut pairs = Vec::new();
    loop {
        let key = tokens.next().ok_or_else(|| (opening.line, "this { is never closed".to_owned()))?;
        if key.is_brace("}") {
            return Ok(MapEntity { pairs });
        }
        let value = tokens.next().filter(|value| !value.is_brace("}"));
        let value = value.ok_or_else(|| (key.line, format!("\"{}\" has no value", key.text)))?;
        pairs.push((key.text.to_owned(), value.text.to_owned()));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_as_leniently_as_the_games_read_them() {
        let entity = world(r#"{ "wait" " 2.5s" "speed" "fast" "origin" "8 -16.5" "size" "inf 1e99 nan" }"#);

        assert_eq!(["wait", "speed", "count"].map(|key| entity.number(key)), [Some(2.5), Some(0.0), None]);
        assert_eq!(entity.vector("origin"), Some(Vec3::new(8.0, -16.5, 0.0)));
        assert_eq!((entity.vector("size"), entity.vector("angles")), (Some(Vec3::ZERO), None));
    }

    #[test]
    fn pairs_keep_their_order_and_lookup_ignores_case() {
        let text = "{\r\n\"Angle\" \"90\"\r\n\"angle\" \"}\"\r\n\"empty\" \"\"\r\n}\r\n{ }";
        let entities = parse("f", text).unwrap();
        let pairs: Vec<_> = entities[0].pairs().iter().map(|(key, value)| format!("{key}={value}")).collect();
        assert_eq!(pairs, ["Angle=90", "angle=}", "empty="]);
        assert_eq!(entities[0].get("ANGLE"), Some("90"));
        assert_eq!(entities[1].get("angle"), None);
    }

    #[test]
    fn broken_text_is_refused_with_its_line() {
        let cause = |text| parse("f", text).unwrap_err().cause().to_owned();
        assert_eq!(cause("{ }\nx"), "entities[1], line 2: expected { but found \"x\"");
        assert_eq!(cause("{\na b"), "entities[0], line 1: this { is never closed");
        assert_eq!(cause("{\na\n}"), "entities[0], line 2: \"a\" has no value");
    }

    #[test]
    fn the_world_is_read_though_a_later_entity_is_broken() {
        assert_eq!(world("{ gridsize 32 } { a").get("gridsize"), Some("32"));
        assert_eq!(world("{ gridsize 32"), MapEntity::default());
    }
}
