//! Goal-oriented action planning for games: choose a goal, plan, act.
//!
//! Declare a [`Domain`], then either call [`plan`] or let an [`Agent`] or a [`Crowd`] do the rest.
//! This crate re-exports `goap-core`, `goap-search`, `goap-goals`, `goap-exec` and
//! `goap-agent`; [`prelude`] has what most programs need.
//!
//! ```
//! use goap_kit::prelude::*;
//!
//! let mut d = Domain::builder();
//! let (armed, safe) = (d.var("armed", false), d.var("safe", false));
//! d.action("draw").duration(0.5).effect(armed.set(true));
//! d.action("fire").requires(armed).duration(1).effect(safe.set(true));
//! d.goal("defend", Goal::new(safe));
//!
//! let mut guard = Agent::new(d.build()?.world(), &Role::new("guard"))?;
//! while !guard.get(safe)? {
//!     guard.tick(1.0 / 60.0, &mut ())?;
//!     for event in guard.events() {
//!         println!("{:.2} {}", event.time, event.describe(guard.world()));
//!     }
//! }
//! # Ok::<(), Error>(())
//! ```

#[cfg(doctest)]
mod manual;
pub mod prelude;

#[cfg(feature = "serde")]
pub use goap_agent::Save;
pub use goap_agent::{Agent, Crowd, Digest, Event, EventKind, GoalEnd, Role, TickStats};
pub use goap_core::{
    ActionBuilder, ActionId, ActionSet, Adjustment, AgentId, AgentState, Args, Assign, Attribute,
    Attributes, Belief, Branch, Call, Candidates, Changes, Channel, Choice, Closure, Consideration,
    Curve, Custom, CustomKind, CustomTypes, CustomValue, Decision, Decl, Domain, DomainBuilder,
    Effect, EffectClosure, EffectScope, Error, ErrorKind, Expr, Field, FieldId, FieldOf, Fits,
    Flaw, Forecast, ForecastStep, GameVerdict, Goal, GoalId, Interest, IntoDecl, IntoExpr,
    InvalidPlan, Key, Kind, LoadReport, Measures, Member, Metric, Modifiers, Number, ObjectId,
    ObjectSet, ObjectType, ObjectValue, Objects, Param, ParamId, Penalty, Place, Plan, Point,
    Resource, Result, Rival, Scope, Sighting, Signature, StableHash, Step, StepReader, Symbol,
    Teamwork, Term, Value, ValueType, Var, VarId, View, ViewMut, World, all, any, count, if_else,
    now, point, reflect, symbols,
};
#[cfg(feature = "serde")]
pub use goap_core::{AgentStateSave, WorldSave};
#[cfg(feature = "serde")]
pub use goap_exec::StageSave;
pub use goap_exec::{
    Acting, Behavior, Behaviors, Claims, ExecEvent, ExecEventKind, Executor, Interrupt,
    InterruptCause, Offer, Outcome, Penalties, PlanEnd, PlanMonitor, Precheck, Refusal, Running,
    Scene, SearchSetup, Sensing, Sensor, SensorClock, Stage, Status, StepEnd, Ticket, Timeline,
};
#[cfg(feature = "serde")]
pub use goap_goals::ChooserSave;
pub use goap_goals::{
    Candidate, Chooser, Commitment, Factor, HighestScore, Policy, Ranking, Scoring, Selector,
    Standing, WeightedRandom, combine_scores, rank,
};
pub use goap_search::{
    AStar, Answer, Anytime, Budget, CausalLink, DepthFirst, Engine, Expected, Greedy, Limit,
    LinearOrders, Meter, Minimax, NoPlan, PartialOrder, PartialPlan, Planner, Preparation,
    Progress, Purpose, Question, Regression, Request, SearchQueue, SearchTurn, Stats, Strategy,
    Threads, algorithm, depends_on_chance, explain, more_candidates_may_help, plan,
};
