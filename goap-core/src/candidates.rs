//! Keeping an agent's attention to a few of many objects.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use crate::error::{Result, error, guarded};
use crate::expr::check::Checker;
use crate::expr::node::Node;
use crate::rules::{Env, State};
use crate::schema::Schema;
use crate::value::typed;
use crate::world::{Nearest, NearestQuery, Roster};
use crate::{Args, Field, FieldId, IntoExpr, Kind, ObjectId, ObjectType, Point, Scope, View};

/// Says which few objects of a type an agent considers, as its goals' targets and for its actions'
/// parameters. Its plans are then the cheapest among those.
///
/// ```
/// # use goap_core::*;
/// let mut d = Domain::builder();
/// let tree = d.object_type("tree", []);
/// let pos = d.field(tree, "pos", Point::ZERO);
/// let at = d.var("at", Point::ZERO);
/// d.candidates(tree, Candidates::nearest(8, pos, at).up_to(64));
/// # d.build()?;
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Candidates(pub(crate) CandidatesDef);

impl Candidates {
    /// The `count` objects whose `position` is nearest to a point, usually where the agent is.
    /// If it is [observed](crate::Decl::observed), only those count whose position the agent knows.
    pub fn nearest(count: u32, position: Field<Point>, from: impl IntoExpr<Point>) -> Self {
        Self::new(count, Supply::Nearest(position.id(), from.into_expr().into_node()))
    }

    /// Candidates that your code picks, for example from its own spatial index. `supply` is told how
    /// many are wanted, and may give fewer if it has no more.
    pub fn supplied(
        count: u32,
        supply: impl Fn(&Scope<'_>, usize) -> Result<Vec<ObjectId>> + Send + Sync + 'static,
    ) -> Self {
        Self::new(count, Supply::Game(Arc::new(supply)))
    }

    /// If an agent finds no plan, it doubles the number of candidates and searches again, up to `most`.
    pub fn up_to(self, most: u32) -> Self {
        Self(CandidatesDef { most, ..self.0 })
    }

    fn new(count: u32, supply: Supply) -> Self {
        Self(CandidatesDef { count, most: count, supply })
    }
}

impl fmt::Debug for Candidates {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Candidates").field("count", &self.0.count).finish_non_exhaustive()
    }
}

#[derive(Clone)]
#[allow(missing_docs)]
pub struct CandidatesDef {
    pub count: u32,
    pub most: u32,
    pub supply: Supply,
}

#[derive(Clone)]
#[allow(missing_docs)]
pub enum Supply {
    Nearest(FieldId, Node),
    Game(Arc<SupplyCode>),
}

type SupplyCode = dyn Fn(&Scope<'_>, usize) -> Result<Vec<ObjectId>> + Send + Sync;

impl CandidatesDef {
    /// How many there are after so many doublings.
    pub fn count_after(&self, doublings: u32) -> usize {
        (u64::from(self.count) << doublings.min(32)).min(self.most.into()) as usize
    }

    /// Up to `count` objects. `state` must hold what `view` does. Of the nearest, only those that
    /// are free count.
    pub fn find(
        &self,
        of: ObjectType,
        count: usize,
        (view, state): (View<'_>, &dyn State),
        context: &dyn Any,
        is_free: &dyn Fn(ObjectId) -> bool,
    ) -> Result<Vec<ObjectId>> {
        let (env, world) = (Env::new(state, context, &Args::NONE), view.world());
        let found = guarded(|| match &self.supply {
            Supply::Nearest(field, from) => {
                let from = typed(&env.value(from)?)?;
                let nearest = Nearest::new(view, NearestQuery::known(&[of], *field, from));
                Ok(nearest.map(|it| it.0).filter(|&it| is_free(it)).take(count).collect())
            }
            Supply::Game(supply) => supply(&Scope::new(env), count),
        });
        let checked = found.and_then(|mut found| {
            // The game's index may be a frame behind.
            found.retain(|&it| {
                world.type_of(it).err().is_none_or(|e| e.kind() != crate::ErrorKind::RemovedObject)
            });
            found.truncate(count);
            world.check_types(of, &found).map(|()| found)
        });
        checked.map_err(|error| {
            error.within("the candidates for", &world.schema().types[of.index()].name)
        })
    }
}

pub(crate) fn check(
    declared: &[(ObjectType, CandidatesDef)],
    schema: &Schema,
    roster: &Roster,
) -> Result<()> {
    for (index, (of, def)) in declared.iter().enumerate() {
        let owner = schema.object_type(*of)?;
        let checked =
            match (declared[..index].iter().find(|it| schema.overlap(it.0, *of)), &def.supply) {
                (Some((other, _)), _) => {
                    let other = &schema.types[other.index()].name;
                    Err(error!(
                        InvalidDeclaration,
                        "some of its objects have those of `{other}` already"
                    ))
                }
                _ if def.count == 0 => {
                    Err(error!(InvalidValue, "there must be at least one").at(&["nearest"]))
                }
                _ if def.most < def.count => {
                    Err(error!(InvalidValue, "`up_to` is less than the first {}", def.count)
                        .at(&["up_to"]))
                }
                (_, Supply::Nearest(field, from)) => {
                    schema.field(*field).and_then(|it| match owner.offset(*field) {
                        Some(_) => (Checker::new(schema, roster, &[]).expect(from, Kind::Position))
                            .map_err(|error| error.at(&["from"])),
                        None => {
                            Err(error!(UnknownName, "the type has no field `{}`", it.name)
                                .at(&["by"]))
                        }
                    })
                }
                (_, Supply::Game(_)) => Ok(()),
            };
        checked.map_err(|error| {
            error.within("the candidates for", &owner.name).at(&["candidates", &owner.name])
        })?;
    }
    Ok(())
}
