//! The game's code, as sensors, behaviours, functions and suppliers of candidates.

use std::ffi::c_void;
use std::sync::Arc;

use goap_core::internal::world_behind;
use goap_kit::{Acting, Behavior, Call, Error, ObjectId, Scope, Sensing, Status, StepEnd, Value};
use smallvec::SmallVec;

use crate::agent::{GoapAgent, agent_handle};
use crate::boundary::readable;
use crate::failure::{Result, failure};
use crate::name::{GoapName, spell_optional};
use crate::object::{GoapObject, object_id};
use crate::reason::{GoapReason, step_end};
use crate::scope::{GoapScope, Loan, lend};
use crate::step::GoapStep;
use crate::value::{GoapKind, GoapValue};

/// Keeps a careless `up_to` from asking for gigabytes.
const MOST_CANDIDATES: usize = 1 << 20;

/// Frees a callback's `user` data. It is called once, when nothing can call the callback any more,
/// or at once if adding the callback fails. It may be null.
pub type GoapRelease = Option<unsafe extern "C" fn(user: *mut c_void)>;

/// Copies what the game knows into an agent's facts. Like every callback, it returns 0 on success.
pub type GoapSensor =
    Option<unsafe extern "C" fn(user: *mut c_void, scope: GoapScope, agent: GoapAgent) -> u32>;

/// Performs an action. It is called at a step's start, at the end of each tick while the step's
/// status is `RUNNING`, and at its end. If it fails before the end, so does the step.
pub type GoapBehavior = Option<
    unsafe extern "C" fn(user: *mut c_void, scope: GoapScope, acting: *mut GoapActing) -> u32,
>;

/// Works out a function that a domain file declares. It must give the same result for the same
/// arguments and facts, until agents are told that the context has changed. If it leaves `result`
/// alone, there is no answer: a condition that calls it is false, and an action does not apply.
pub type GoapFunction = Option<
    unsafe extern "C" fn(
        user: *mut c_void,
        scope: GoapScope,
        args: *const GoapValue,
        arg_count: usize,
        result: *mut GoapValue,
    ) -> u32,
>;

/// Writes up to `wanted` objects that an agent should consider, and how many it wrote.
pub type GoapSupplier = Option<
    unsafe extern "C" fn(
        user: *mut c_void,
        scope: GoapScope,
        objects: *mut GoapObject,
        wanted: usize,
        count: *mut usize,
    ) -> u32,
>;

/// Why a behaviour is called.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum GoapPhase {
    /// The step starts, with its conditions true and its claims held.
    Start = 0,
    /// A tick ends while the step is running.
    Update = 1,
    /// The step has ended. This comes exactly once for each start.
    End = 2,
}

/// What the game says of a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum GoapStatus {
    /// It goes on, whatever its duration, until an update says otherwise.
    Running = 0,
    /// It needs no more updates, and ends as it would without a callback.
    Automatic = 1,
    /// It worked.
    Succeeded = 2,
    /// It did not work.
    Failed = 3,
}

readable!(GoapStatus: Running Automatic Succeeded Failed);

/// What a behaviour is told, and where it answers. The library makes it, and later versions may
/// add members at its end.
#[repr(C)]
pub struct GoapActing {
    /// The step. The callback may change its `outcome`, in place of the one that was drawn.
    pub step: GoapStep,
    /// The time since the step started or was last updated.
    pub delta: f64,
    /// Why the callback is called.
    pub phase: GoapPhase,
    /// At the end, why the step ended.
    pub reason: GoapReason,
    /// The callback's answer, a `GoapStatus`. It is `RUNNING` unless the callback sets it.
    pub status: u32,
}

/// A callback that is not null, with its data. `F` is one of the nullable types above.
pub(crate) struct Callback<F> {
    code: F,
    user: *mut c_void,
    release: GoapRelease,
}

// SAFETY: callbacks run on the thread that calls the library. A caller who moves handles between
// threads answers for their data.
unsafe impl<F> Send for Callback<F> {}
unsafe impl<F> Sync for Callback<F> {}

impl<F> Drop for Callback<F> {
    fn drop(&mut self) {
        if let Some(release) = self.release {
            unsafe { release(self.user) };
        }
    }
}

impl<F: Copy> Callback<Option<F>> {
    /// Takes over `user`, even if it fails.
    pub fn new(code: Option<F>, user: *mut c_void, release: GoapRelease) -> Result<Arc<Self>> {
        let callback = Arc::new(Self { code, user, release });
        code.map(|_| callback).ok_or_else(|| failure!(BadArgument, "the callback is null"))
    }

    #[inline]
    fn call(
        &self,
        loan: Loan<'_>,
        call: impl FnOnce(F, *mut c_void, GoapScope) -> u32,
    ) -> Result<(), Error> {
        lend(loan, |scope| self.code.map_or(0, |code| call(code, self.user, scope)))
    }
}

impl Callback<GoapSensor> {
    #[inline]
    pub fn sense(&self, sensing: &mut Sensing<'_>) -> Result<(), Error> {
        let agent = sensing.agent();
        let loan = Loan::Agent(agent, sensing.reborrow(), None);
        self.call(loan, |code, user, scope| unsafe { code(user, scope, agent_handle(agent)) })
    }
}

impl Callback<GoapFunction> {
    pub fn evaluate(&self, call: &Call<'_>) -> Result<Option<Value>, Error> {
        // Collecting would copy the whole buffer, on a path that a search takes for every step.
        let mut args = SmallVec::<[GoapValue; 4]>::new();
        for arg in call.args() {
            args.push(GoapValue::new(arg));
        }
        let (mut result, mut set) = (GoapValue::NOTHING, None);
        self.call(Loan::Search(call, Some((call, &mut set))), |code, user, scope| unsafe {
            code(user, scope, args.as_ptr(), args.len(), &raw mut result)
        })?;
        Ok(match GoapKind::read(result.kind)? {
            GoapKind::Nothing => None,
            GoapKind::Set if set.is_some() => set,
            _ => Some(unsafe { result.read(world_behind(call)) }?),
        })
    }
}

impl Callback<GoapSupplier> {
    /// The game's index may be a frame behind, so objects that are gone are passed over.
    pub fn supply(&self, search: &Scope<'_>, wanted: usize) -> Result<Vec<ObjectId>, Error> {
        let world = world_behind(search);
        let wanted = wanted.min(MOST_CANDIDATES);
        let (mut objects, mut count) = (vec![0; wanted], 0);
        self.call(Loan::Search(search, None), |code, user, scope| unsafe {
            code(user, scope, objects.as_mut_ptr(), wanted, &raw mut count)
        })?;
        let too_many = || failure!(BadArgument, "it gave {count} objects, but {wanted} fit");
        let objects = objects.get(..count).ok_or_else(too_many)?;
        Ok(objects.iter().filter_map(|&object| object_id(world, object).ok()).collect())
    }
}

pub(crate) struct Performer {
    pub action: GoapName,
    pub callback: Arc<Callback<GoapBehavior>>,
}

impl Performer {
    fn perform(
        &self,
        acting: &mut Acting<'_>,
        phase: GoapPhase,
        reason: GoapReason,
    ) -> Result<Status, Error> {
        let (running, domain) = (acting.running().clone(), acting.view().world().domain());
        let step = GoapStep::of_action(self.action, running.step(), running.index(), domain);
        let (step, status) = (step.started(&running), GoapStatus::Running as u32);
        let mut told = GoapActing { step, delta: acting.delta(), phase, reason, status };
        let loan = Loan::Agent(acting.agent(), acting.reborrow(), Some(&running));
        self.callback
            .call(loan, |code, user, scope| unsafe { code(user, scope, &raw mut told) })?;
        if told.step.outcome != step.outcome && phase != GoapPhase::End {
            acting.set_outcome(spell_optional(told.step.outcome)?)?;
        }
        Ok(match GoapStatus::read(told.status)? {
            GoapStatus::Running => Status::Running,
            GoapStatus::Automatic => Status::Automatic,
            GoapStatus::Succeeded => Status::Succeeded,
            GoapStatus::Failed => Status::Failed,
        })
    }
}

impl Behavior for Performer {
    fn start(&self, acting: &mut Acting<'_>) -> Result<Status, Error> {
        self.perform(acting, GoapPhase::Start, GoapReason::None)
    }

    fn update(&self, acting: &mut Acting<'_>) -> Result<Status, Error> {
        self.perform(acting, GoapPhase::Update, GoapReason::None)
    }

    fn end(&self, acting: &mut Acting<'_>, reason: &StepEnd) -> Result<(), Error> {
        self.perform(acting, GoapPhase::End, step_end(reason).0).map(drop)
    }
}
