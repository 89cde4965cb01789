//! Saves that are damaged and then given a good checksum, so that the damage reaches the loader.

use std::sync::LazyLock;

use goap_kit::prelude::*;
use proptest::prelude::{any, proptest};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};

use super::depot::Depot;
use super::smithy::Smithy;
use crate::village;

struct Game {
    domain: Domain,
    roles: Vec<Role>,
    types: CustomTypes,
    save: Sample,
}

/// A sound save, to damage.
pub struct Sample {
    save: Json,
    /// The JSON pointer of each part of the save.
    parts: Vec<String>,
}

impl Sample {
    pub fn new(save: &impl Serialize) -> Self {
        let (save, mut parts) = (serde_json::to_value(save).unwrap(), Vec::new());
        list_parts(&save["contents_2"], "/contents_2".into(), &mut parts);
        parts.retain(|pointer| pointer != "/contents_2");
        Self { save, parts }
    }

    /// The save after these blows, unless serde refuses it.
    pub fn damaged<S: Serialize + DeserializeOwned>(&self, blows: &[(u32, u32)]) -> Option<S> {
        let mut json = self.save.clone();
        blows
            .iter()
            .for_each(|&(which, how)| damage(&mut json, self, which as usize, how as usize));
        serde_json::from_value(json).ok().map(|save| resealed(&save))
    }
}

static GAMES: LazyLock<Vec<Game>> = LazyLock::new(|| games().unwrap());

fn games() -> Result<Vec<Game>> {
    let (smithy, village) = (Smithy::new()?, village::domain());
    let mut busy = village::crowd(&village, 6);
    (0..30).try_for_each(|_| busy.tick(0.5, &mut ()))?;
    // So that searches are under way.
    busy.set_work_per_tick(20);
    busy.context_changed();
    (0..6).try_for_each(|_| busy.tick(0.5, &mut ()))?;
    assert!(busy.stats().pending > 0);
    let depot = Depot::new()?;
    let games = [
        (depot.crowd()?, depot.roles.to_vec()),
        (smithy.crowd(&["Ann", "Bob", "Cy"])?, smithy.roles.to_vec()),
        (smithy.oddities()?, smithy.roles.to_vec()),
        (busy, village::roles(&village).to_vec()),
    ];
    let game = |(crowd, roles): (Crowd, _)| {
        let (types, save) = (smithy.types.clone(), Sample::new(&crowd.save(&smithy.types)?));
        Ok(Game { domain: crowd.world().domain().clone(), roles, types, save })
    };
    games.into_iter().map(game).collect()
}

fn list_parts(json: &Json, pointer: String, parts: &mut Vec<String>) {
    match json {
        Json::Array(items) => (items.iter().enumerate())
            .for_each(|(index, item)| list_parts(item, format!("{pointer}/{index}"), parts)),
        Json::Object(entries) => (entries.iter())
            .for_each(|(key, item)| list_parts(item, format!("{pointer}/{key}"), parts)),
        _ => {}
    }
    // Facts are most of a save, and the least able to contradict each other.
    let copies = match pointer.rsplit('/').next() {
        Some("bytes") => 200,
        _ if pointer.contains("/fields/") || pointer.contains("/vars/") => 1,
        _ => 5,
    };
    parts.extend(std::iter::repeat_n(pointer, copies));
}

/// Changes one part to something of its own shape.
fn damage(save: &mut Json, sample: &Sample, which: usize, how: usize) {
    let pointer = &sample.parts[which % sample.parts.len()];
    let shape = |pointer: &str| pointer.replace(|c: char| c.is_ascii_digit(), "");
    let Some(part) = save.pointer_mut(pointer) else { return };
    let (mode, pick) = (how % 4, how / 4);
    match part {
        Json::String(hex) if pointer.ends_with("bytes") => {
            let at = pick / 8 % (hex.len() / 2) * 2;
            hex.replace_range(
                at..at + 2,
                ["00", "01", "02", "07", "7f", "80", "f0", "ff"][pick % 8],
            );
        }
        _ if mode == 0 => {
            let wanted = shape(pointer);
            let mut peers = sample.parts.iter().cycle().skip(pick % sample.parts.len());
            let peer = peers.find(|other| shape(other) == wanted).unwrap();
            *part = sample.save.pointer(peer).unwrap().clone();
        }
        Json::Bool(truth) => *truth = !*truth,
        Json::Number(_) => {
            *part = json!([0, 1, 2, 3, 9, u32::MAX.into(), 1 << 32, u64::MAX][pick % 8]);
        }
        Json::String(text) if text.parse::<f64>().is_ok() => {
            let floats =
                ["0", "-1", "4", "4.5", "1e-300", "9e15", "1e308", "-1e308", "inf", "-inf"];
            *text = floats[pick % floats.len()].into();
        }
        Json::String(text) => {
            *text = ["", "wait", "anvil", "pies", "Ready", "Leave"][pick % 6].into()
        }
        Json::Array(items) if !items.is_empty() => match (mode, pick % items.len()) {
            (1, index) => drop(items.remove(index)),
            (2, index) => items.push(items[index].clone()),
            _ => items.reverse(),
        },
        Json::Object(_) if mode == 1 => *part = Json::Null,
        _ => {
            *part =
                json!({ "Removed": { "index": pick % 3 * 0x7fff_ffff, "generation": pick % 2 } })
        }
    }
}

/// Gives it the checksum that docs/saves.md defines.
fn resealed<S: Serialize + DeserializeOwned>(save: &S) -> S {
    type Wire = (String, u32, String, Option<Vec<u8>>);
    let mut wire: Wire = postcard::from_bytes(&postcard::to_allocvec(save).unwrap()).unwrap();
    let mut hash = 14_695_981_039_346_656_037_u64;
    for &byte in wire.3.iter().flatten() {
        hash = (hash ^ u64::from(byte)).wrapping_mul(1_099_511_628_211);
    }
    wire.2 = format!("{hash:016x}");
    postcard::from_bytes(&postcard::to_allocvec(&wire).unwrap()).unwrap()
}

/// Says whether the save loaded.
fn check(game: usize, blows: &[(u32, u32)]) -> Result<bool> {
    let Game { domain, roles, types, save } = &GAMES[game];
    let Some(save) = save.damaged(blows) else { return Ok(false) };
    let mut crowd = match Crowd::load(&save, domain, roles, types) {
        Ok((crowd, _)) => crowd,
        Err(error) => {
            let is_clear = error.kind() == ErrorKind::InvalidSave
                || error.to_string().starts_with("unknown role");
            assert!(is_clear && !error.to_string().contains("checksum"), "{error:?}");
            return Ok(false);
        }
    };
    for duration in [0.0, 0.5, 1.0, 3.0, 9.0] {
        if let Err(error) = crowd.tick(duration, &mut ()) {
            assert!(error.to_string().contains("the clock cannot count"), "{error:?}");
            return Ok(true);
        }
        for event in crowd.events() {
            assert!(!event.describe(crowd.world()).contains("panicked"), "{event:?}");
        }
        assert_eq!(crowd.len(), crowd.agents().count());
    }
    Crowd::load(&crowd.save(types)?, domain, roles, types)?;
    for id in Vec::from_iter(crowd.agents().map(|agent| agent.id())) {
        crowd.remove(id)?;
    }
    crowd.tick(0.0, &mut ())?;
    let claims = crowd.claims();
    assert!(
        crowd.world().objects().all(|o| claims.holders(o).len() + claims.waiters(o).len() == 0)
    );
    assert_eq!(crowd.stats().pending, 0);
    Ok(true)
}

#[test]
fn resealing_gets_damage_past_the_checksum() -> Result<()> {
    for game in 0..GAMES.len() {
        assert!(check(game, &[])?);
        let loads = (0..40).map(|blow| check(game, &[(blow * 7919, blow)]));
        assert!(loads.collect::<Result<Vec<_>>>()?.iter().filter(|&&loads| loads).count() >= 10);
    }
    Ok(())
}

proptest! {
    #![proptest_config(crate::log::seeded(400))]

    #[test]
    fn a_damaged_save_is_a_clear_error_or_a_crowd_that_works(
        game in 0..4_usize,
        blows in proptest::collection::vec(any::<(u32, u32)>(), 1..6),
    ) {
        check(game, &blows).unwrap();
    }
}
