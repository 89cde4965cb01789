//! Grounding only a few of many places, in a way that can prove that the others do not matter.
//!
//! Grounding every place takes far longer than most searches, and has to be done again whenever an
//! object comes, goes or moves. So a search among many first tries two kinds of shortlist.
//!
//! - **Hopeful**: conditions that are true at the start are taken to stay true, and so need no steps.
//!   That is a relaxation, so if its cheapest plan works in the real world, it is the cheapest there.
//!   For a goal that names its objects, this leaves a handful of steps. An action that runs at one of
//!   many objects is grounded for the nearest few. A plan that uses another pays at least for the
//!   way there and for the action, so one that costs no more than that is still the cheapest.
//! - **Near**: only the places within some radius. A plan that leaves that circle pays at least for
//!   the way out, so one that stays inside and costs no more than that is the cheapest of all.

use goap_core::internal::{ActionDef, BinaryOp, Comparison, Inner, Need, Node, State, narrowed};
use goap_core::{
    ActionId, Attribute, FieldId, Goal, Kind, Modifiers, ObjectId, ObjectType, ParamId, Place,
    Point, Value, VarId, View, World,
};

use super::places::Places;
use super::relevance::is_false_for_good;
use super::tariff::{Tariff, least_price};
use super::trips::Trips;
use super::{Fact, Geography, Literal, Ruler, is_trip_length};

/// Up to this many places are simply all grounded.
pub(super) const MANY_PLACES: usize = 128;
const FIRST_CIRCLE: usize = 24;
const GROWTH: usize = 3;
/// A hopeful grounding begins with this many objects for an action, and has at most so many.
const FIRST_CHOICES: usize = 2;
pub(super) const MAX_CHOICES: usize = 64;
/// If a type has only this many objects, grounding them all costs less than a second try might.
const FEW_CHOICES: usize = 4;
/// The walk that looks for usable objects cannot pause, so it ends after this many.
const MAX_LOOKS: u64 = 2_048;

pub(crate) struct Shortlist {
    pub stage: Stage,
    var: VarId,
    places: Places,
    start: (Point, Value),
    /// No trip has a lower price than this for each unit of length.
    least_rate: f64,
    /// By trip action, the least that it costs beside that.
    fares: Vec<f64>,
    /// Whether all trips have the same rates, and can run however long they are.
    are_trips_alike: bool,
    /// In the order of `fares`.
    trip_actions: Vec<ActionId>,
    /// The places in a near shortlist's circle, nearest first.
    near: Vec<ObjectId>,
    /// No plan that uses what it leaves out has a lower price, before the agent's modifiers.
    way_out: f64,
    modifiers: Modifiers,
    boldness: Boldness,
}

/// The first hopeful shortlist is bold: it also leaves out conditions that many objects could meet.
#[derive(Clone, Copy, PartialEq)]
enum Boldness {
    Unused,
    Used,
    Over,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Stage {
    Untried,
    /// Beside the nearest, it has the objects with which a plan could cost less than this.
    Hopeful {
        price_to_beat: f64,
    },
    /// It has the nearest `count` places, and no other is nearer than `radius`.
    Near {
        count: usize,
        radius: f64,
    },
}

impl Shortlist {
    /// `None` unless each trip goes to its parameter, or to the same field of it, at a plain rate.
    pub(super) fn new(trips: &Trips, view: View<'_>, goal: &Goal) -> Option<Self> {
        let schema = &view.world().domain().def().schema;
        let (mut types, mut fields, mut tariffs) = (Vec::new(), Vec::new(), Vec::new());
        for (action, destination) in &trips.destinations {
            let (param, field) = locator(destination)?;
            let Kind::Object(Some(of)) = schema.params[param.index()].kind else { return None };
            types.extend((!types.contains(&of)).then_some(of));
            fields.push(field);
            tariffs.push(Tariff::of_trip(trips.rewritten(*action)?, goal, view)?);
        }
        let start = view.read(Place::Var(trips.var)).ok()?;
        let limits_length = |action: &ActionDef| {
            let mut conditions = action.requires.entries().iter().chain(action.holds.entries());
            conditions.any(|node| node.contains(&is_trip_length))
        };
        let places = Places::new(types, fields[0], trips.ruler.clone());
        (trips.origins.is_empty() && fields.iter().all(|field| *field == fields[0])).then_some(
            Self {
                stage: Stage::Untried,
                var: trips.var,
                start: (places.point_of(&start, view)?, start),
                places,
                fares: tariffs.iter().map(|it| it.0.fare).collect(),
                least_rate: tariffs.iter().map(|it| it.0.rate).reduce(f64::min)?,
                are_trips_alike: tariffs.iter().all(|it| it.1 == tariffs[0].1)
                    && !trips.actions.iter().any(limits_length),
                trip_actions: trips.destinations.iter().map(|it| it.0).collect(),
                near: Vec::new(),
                way_out: f64::INFINITY,
                modifiers: Modifiers::new(),
                boldness: Boldness::Unused,
            },
        )
    }

    /// The next one to try, if any is worth it.
    pub(crate) fn widened(mut self, view: View<'_>, modifiers: &Modifiers) -> Option<Self> {
        // Otherwise a place that the goal has no use for may be a stepping stone.
        let has_even_prices = modifiers.multiplies_alike(&self.trip_actions);
        let count = match self.stage {
            Stage::Untried if self.are_trips_alike && has_even_prices => {
                let (stage, modifiers) = (Stage::Hopeful { price_to_beat: 0.0 }, modifiers.clone());
                return Some(Self { stage, modifiers, ..self });
            }
            Stage::Hopeful { .. } if self.boldness == Boldness::Used => {
                let (stage, way_out) = (Stage::Hopeful { price_to_beat: 0.0 }, f64::INFINITY);
                return Some(Self { stage, way_out, boldness: Boldness::Over, ..self });
            }
            // The candidates are few already.
            _ if view.world().is_narrowed() => return None,
            Stage::Untried | Stage::Hopeful { .. } => FIRST_CIRCLE,
            Stage::Near { count, .. } => count * GROWTH,
        };
        (self.least_rate > 0.0 && count <= self.count_places(view.world()) / 2).then_some(())?;
        let (mut near, mut radius) = (Vec::with_capacity(count + 1), 0.0);
        self.places.walk(self.start.0, f64::INFINITY, None, view, |object, distance| {
            near.push(object);
            radius = distance;
            near.len() <= count
        })?;
        near.pop().filter(|_| near.len() == count)?;
        let (stage, way_out) = (Stage::Near { count, radius }, radius * self.least_rate);
        Some(Self { stage, near, way_out, ..self })
    }

    /// The hopeful one that has all that could beat a plan of this price, unless it is such already.
    pub(crate) fn widen_to_beat(&mut self, price: f64, modifiers: &Modifiers) -> bool {
        let is_first = self.stage == Stage::Hopeful { price_to_beat: 0.0 };
        if is_first {
            let price_to_beat = price / modifiers.lowest_factor() * (1.0 + 1e-8);
            (self.stage, self.way_out) = (Stage::Hopeful { price_to_beat }, f64::INFINITY);
        }
        is_first
    }

    pub(crate) fn is_hopeful(&self) -> bool {
        matches!(self.stage, Stage::Hopeful { .. })
    }

    pub(super) fn is_bold(&self) -> bool {
        self.is_hopeful() && self.boldness != Boldness::Over
    }

    /// The same, and if so it notes that a plainer try is worth making if this one fails.
    pub(super) fn dares(&mut self) -> bool {
        if self.is_bold() {
            self.boldness = Boldness::Used;
        }
        self.is_bold()
    }

    /// A plan is the cheapest of all if its price is at most this.
    pub(crate) fn ceiling(&self, modifiers: &Modifiers) -> f64 {
        match self.way_out {
            f64::INFINITY => f64::INFINITY,
            way_out => way_out * modifiers.lowest_factor() * (1.0 - 1e-9),
        }
    }

    pub(crate) fn count_places(&self, world: &World) -> usize {
        self.places.count(world)
    }

    pub(super) fn take_work(&mut self) -> u64 {
        std::mem::take(&mut self.places.work)
    }

    pub(super) fn start(&self) -> &Value {
        &self.start.1
    }

    /// One whose sites are the start, the near places and these others.
    pub(super) fn geography(
        &self,
        others: impl Iterator<Item = Value>,
        view: View<'_>,
    ) -> Option<Geography> {
        let near = self.near.iter().filter_map(|&place| self.places.site_of(place, view));
        let (mut sites, mut seen) = (Vec::new(), rustc_hash::FxHashSet::default());
        for site in near.chain(others).chain([self.start.1.clone()]) {
            if seen.insert(site.clone()) {
                sites.push((self.places.point_of(&site, view)?, site));
            }
        }
        Some(Geography::new(self.var, self.places.ruler.clone(), sites))
    }

    /// Whether a value of the variable is outside the circle.
    pub(super) fn is_far(&self, site: &Value, view: View<'_>) -> bool {
        let (Stage::Near { radius, .. }, ruler) = (self.stage, &self.places.ruler) else {
            return false;
        };
        let point = ruler.point(site, |place| view.read(place).ok());
        point.is_some_and(|point| ruler.length(self.start.0, point) > radius)
    }

    /// The places within `range` of a point, in order of id, each with its site.
    pub(super) fn around(
        &mut self,
        centre: Point,
        range: f64,
        view: View<'_>,
    ) -> Option<Vec<(ObjectId, Value)>> {
        let objects = self.within(centre, range, None, view)?;
        objects.into_iter().map(|it| Some((it, self.places.site_of(it, view)?))).collect()
    }

    fn within(
        &mut self,
        centre: Point,
        range: f64,
        of: Option<ObjectType>,
        view: View<'_>,
    ) -> Option<Vec<ObjectId>> {
        let mut objects = Vec::new();
        self.places.walk(centre, range, of, view, |object, _| {
            objects.push(object);
            true
        })?;
        objects.sort_unstable();
        Some(objects)
    }

    /// If an action runs only at or near one of its parameters, that one with the objects on the list.
    pub(super) fn near_choices(
        &mut self,
        action: &ActionDef,
        is_open: impl Fn(ParamId) -> bool,
        trips: &Trips,
        goal: &Goal,
        view: View<'_>,
    ) -> Option<(ParamId, Vec<Value>)> {
        let destination = trips.destinations.iter().find(|it| it.0 == action.id);
        let mut conditions = action.requires.entries().iter();
        let (param, range) = match destination {
            Some((_, destination)) => (locator(destination)?.0, 0.0),
            None => conditions.find_map(|condition| self.nearness(condition))?,
        };
        let schema = &view.world().domain().def().schema;
        let Kind::Object(Some(of)) = schema.params[param.index()].kind else { return None };
        let is_listed = self.places.types.iter().any(|&listed| schema.is_a(of, listed));
        (is_listed && is_open(param) && narrowed(view.world(), of).is_none()).then_some(())?;
        let objects = match self.stage {
            // Those at the rim count too, in case the agent starts at one or two share a site.
            Stage::Near { radius, .. } => {
                self.within(self.start.0, (radius + range) * (1.0 + 1e-9), Some(of), view)?
            }
            Stage::Hopeful { price_to_beat } => {
                let (mut objects, mut looks, mut way_out, own) =
                    (Vec::new(), 0, self.way_out, least_price(action, goal));
                let count = view.world().objects_of(of).ok()?.len();
                let first_choices = if count <= FEW_CHOICES { count } else { FIRST_CHOICES };
                // What a plan pays for the step and the trip to it, beside the length of the way.
                let fixed = match self.trip_actions.iter().position(|&trip| trip == action.id) {
                    Some(index) => self.fares[index],
                    None => own + self.fares.iter().copied().reduce(f64::min)?,
                };
                let is_of_use = |object| {
                    !self.modifiers.forbids_argument(action.id, param, object)
                        && can_be_bound(object, param, view)
                        && !can_never_suit(object, param, action, view)
                };
                self.places.walk(
                    self.start.0,
                    f64::INFINITY,
                    Some(of),
                    view,
                    |object, distance| {
                        let way = distance - range.max(0.0) * (1.0 + 1e-9);
                        let price = if way > 0.0 { fixed + way * self.least_rate } else { own };
                        looks += 1;
                        let has_enough = objects.len() >= first_choices && price >= price_to_beat;
                        let is_left_out = has_enough || looks > MAX_LOOKS;
                        way_out = if is_left_out { way_out.min(price) } else { way_out };
                        objects.extend((!is_left_out && is_of_use(object)).then_some(object));
                        !is_left_out && objects.len() <= MAX_CHOICES
                    },
                )?;
                (self.way_out, self.places.work) = (way_out, self.places.work + looks / 2);
                objects.sort_unstable();
                objects
            }
            Stage::Untried => return None,
        };
        Some((param, objects.into_iter().map(|it| Value::Object(Some(it))).collect()))
    }

    /// The parameter that a condition asks the agent to be at, or within some range of.
    fn nearness(&self, condition: &Node) -> Option<(ParamId, f64)> {
        let here = Node::Var(self.var);
        let beside = |pair: &[Node; 2], here: &Node, field| {
            let other = if pair[0] == *here {
                &pair[1]
            } else {
                Some(&pair[0]).filter(|_| pair[1] == *here)?
            };
            locator(other).filter(|found| found.1 == field).map(|found| found.0)
        };
        match (condition, &self.places.ruler) {
            (Node::And(parts), _) => parts.iter().find_map(|part| self.nearness(part)),
            (Node::Binary(BinaryOp::Eq, pair), _) => {
                Some((beside(pair, &here, self.places.field)?, 0.0))
            }
            (Node::Binary(BinaryOp::Le | BinaryOp::Lt, parts), &Ruler::Straight(field)) => {
                let [Node::Binary(BinaryOp::Distance, pair), Node::Const(range)] = &**parts else {
                    return None;
                };
                let (here, field) = match (field, self.places.field) {
                    (Some(field), None) => (Node::Field(Box::new(here), field), Some(field)),
                    (None, own) => (here, own),
                    _ => return None,
                };
                Some((beside(pair, &here, field)?, range.as_number()?))
            }
            _ => None,
        }
    }
}

/// A parameter, or one of its fields.
pub(super) fn locator(node: &Node) -> Option<(ParamId, Option<FieldId>)> {
    match node {
        Node::Param(param) => Some((*param, None)),
        Node::Field(owner, field) if let Node::Param(param) = **owner => {
            Some((param, Some(*field)))
        }
        _ => None,
    }
}

/// False if the object is absent, or for an `absent` parameter present, and no step can change that.
fn can_be_bound(object: ObjectId, param: ParamId, view: View<'_>) -> bool {
    let domain = view.world().domain().def();
    let exists = !domain.schema.params[param.index()].absent;
    let mut writers = domain.writers.of(Attribute::Field(FieldId::EXISTS));
    view.exists(object) == exists
        || writers.any(|it| Need::Is(Value::Bool(exists)).is_helped_by(&it.change))
}

/// Whether the action asks something of one of the object's fields that is not so and never will be.
fn can_never_suit(object: ObjectId, param: ParamId, action: &ActionDef, view: View<'_>) -> bool {
    action.requires.entries().iter().any(|condition| {
        let test = Comparison::of(condition, true);
        let Some((_, Some(field))) = locator(test.subject).filter(|it| it.0 == param) else {
            return false;
        };
        let fact = Fact::Value(Place::Field(object, field));
        is_false_for_good(&Literal { fact, op: test.op, value: test.value }, view)
    })
}
