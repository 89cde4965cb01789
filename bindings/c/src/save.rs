//! Saving, loading, and moving to another version of the domain.

use std::ffi::c_char;

use goap_kit::{Crowd, CustomTypes, Role, Save};

use crate::boundary::{self, give, give_text, hand_out, not_null};
use crate::crowd::{CROWDS, CrowdState, GoapCrowd};
use crate::domain::{DOMAINS, GoapDomain};
use crate::failure::{GoapResult, Result, failure};

impl CrowdState {
    fn load(&mut self, save: &Save) -> Result<String> {
        let roles = Vec::from_iter(self.roles.iter().map(|role| role.1.clone()));
        let (mut loaded, report) =
            Crowd::load(save, self.crowd.world().domain(), &roles, &CustomTypes::new())?;
        loaded.catch_up(u64::MAX, &());
        (self.crowd, self.recording) = (loaded, None);
        Ok(report.to_string())
    }

    fn reload(&mut self, domain: &goap_kit::Domain) -> Result<String> {
        let (world, mut left_out) = (domain.world(), String::new());
        let mut note = |error| {
            left_out += &format!("{error}\n");
            Ok(())
        };
        let roles = self.roles.iter().map(|role| role.0.build(&world, &mut note));
        let roles = roles.collect::<Result<Vec<Role>>>()?;
        let report = self.crowd.reload(domain, &roles, &mut ())?;
        self.roles.iter_mut().zip(roles).for_each(|(old, new)| old.1 = new);
        Ok(left_out + &report.to_string())
    }
}

/// Saves the world and all agents as bytes, which last as long as text does. Rust's `Crowd::load`
/// reads them through postcard.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn goap_crowd_save(
    crowd: GoapCrowd,
    bytes: *mut *const u8,
    length: *mut usize,
) -> GoapResult {
    let save = || {
        not_null(length, "the length")?;
        let save = CROWDS.read(crowd, |it| Ok(it.crowd.save(&CustomTypes::new())?))?;
        let encoded =
            postcard::to_allocvec(&save).map_err(|error| failure!(Internal, "{error}"))?;
        unsafe { length.write(encoded.len()) };
        Ok(hand_out(encoded))
    };
    unsafe { give(bytes, save) }
}

/// Replaces the crowd's world, agents, seed and allowance with those of a save, and ends any
/// recording. The crowd must know the save's roles. `report` gets a line for each thing that does
/// not fit the crowd's domain and was left out. If it fails, the crowd is unchanged.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn goap_crowd_load(
    crowd: GoapCrowd,
    bytes: *const u8,
    length: usize,
    report: *mut *const c_char,
) -> GoapResult {
    let load = |it: &mut CrowdState| {
        let save = postcard::from_bytes(unsafe { boundary::slice(bytes, length, "the save") }?);
        it.load(&save.map_err(|error| failure!(InvalidSave, "this is not a whole save: {error}"))?)
    };
    unsafe { give_text(report, || CROWDS.edit(crowd, load)) }
}

/// Moves a running crowd to another version of its domain, keeping all that still fits by name. A
/// fact that still has its starting value takes the new domain's. `report` is as for a load.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn goap_crowd_reload(
    crowd: GoapCrowd,
    domain: GoapDomain,
    report: *mut *const c_char,
) -> GoapResult {
    let reload =
        |it: &mut CrowdState| it.reload(&DOMAINS.read(domain, |it| Ok(it.domain.clone()))?);
    unsafe { give_text(report, || CROWDS.edit(crowd, reload)) }
}
