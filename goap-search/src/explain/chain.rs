//! A tree of causes as indented lines.

use std::fmt::{self, Display, Formatter};
use std::mem::discriminant;

use rustc_hash::FxHashSet;

use super::text::{list, number};
use super::{Cause, Obstacle, Way};

const MAX_LINES_PER_CONDITION: usize = 8;

pub(super) struct Chain<'a, 'f> {
    f: &'a mut Formatter<'f>,
    shown: FxHashSet<&'a [String]>,
}

impl<'a, 'f> Chain<'a, 'f> {
    pub(super) fn new(f: &'a mut Formatter<'f>) -> Self {
        Self { f, shown: FxHashSet::default() }
    }

    pub(super) fn needs(&mut self, subject: &str, cause: &'a Cause) -> fmt::Result {
        self.line(1, format_args!("{subject} needs "))?;
        self.what(cause, 1)
    }

    /// Finishes a line that ends in "needs", and adds the lines under it.
    pub(super) fn what(&mut self, cause: &'a Cause, depth: usize) -> fmt::Result {
        self.f.write_str(&quoted(cause.conditions()))?;
        let remark = match cause {
            Cause::NothingGives { condition, remark } => {
                self.line(depth + 1, format_args!("nothing gives `{condition}`"))?;
                return remark.iter().try_for_each(|remark| write!(self.f, ": {remark}"));
            }
            Cause::Circle { .. } => return self.f.write_str(", which closes a circle"),
            Cause::Repeated { conditions } if self.shown.contains(&&conditions[..]) => {
                return self.f.write_str(" (see above)");
            }
            Cause::Repeated { .. } | Cause::Unexplored { .. } => {
                return self.f.write_str(", which no plan reaches");
            }
            Cause::Contradiction { .. } => {
                return self.f.write_str(", which cannot be true at once");
            }
            Cause::LimitTooTight { metric, limit, needed, is_least } => {
                let [limit, needed, by] = [*limit, *needed, needed - limit].map(number);
                let finding =
                    if *is_least { "every plan needs at least" } else { "one plan needs" };
                return write!(
                    self.f,
                    "{metric} of at most {limit}, but {finding} {needed}, which is {by} more"
                );
            }
            Cause::Conflict { conditions, each_is_reachable, remark, .. } => {
                let all = if conditions.len() == 2 { "both" } else { "all" };
                match each_is_reachable {
                    true => write!(self.f, ": each can be reached, but not {all}")?,
                    false => write!(self.f, ": no plan reaches {all}")?,
                }
                remark
            }
            Cause::Blocked { remark, .. } => remark,
        };
        self.shown.insert(cause.conditions());
        remark.iter().try_for_each(|remark| self.line(depth + 1, remark))?;
        self.ways(cause, depth + 1)
    }

    pub(super) fn ways(&mut self, cause: &'a Cause, depth: usize) -> fmt::Result {
        // Beside a real obstacle, ways that only lead back are not worth a line each.
        let has_others = cause.ways().iter().any(|way| !way.leads_back);
        let (mut groups, mut circular, mut hidden) =
            (Vec::<Vec<&Way>>::new(), Vec::new(), Vec::new());
        for way in cause.ways() {
            let is_full = groups.len() == MAX_LINES_PER_CONDITION;
            match groups.iter_mut().find(|group| is_alike(group[0], way)) {
                _ if way.leads_back && has_others => circular.push(way),
                Some(group) => group.push(way),
                None if is_full => hidden.push(way),
                None => groups.push(vec![way]),
            }
        }
        for group in groups {
            self.line(depth, names(&group))?;
            self.obstacle(group[0], group.len() > 1, cause.conditions().len() > 1, depth)?;
        }
        if !circular.is_empty() {
            self.line(
                depth,
                format_args!("{} would only lead round in a circle", names(&circular)),
            )?;
        }
        if !hidden.is_empty() {
            self.line(depth, format_args!("not shown: {}", names(&hidden)))?;
        }
        Ok(())
    }

    fn obstacle(
        &mut self,
        way: &'a Way,
        is_plural: bool,
        names_it: bool,
        depth: usize,
    ) -> fmt::Result {
        let (s, is) = if is_plural { ("", "are") } else { ("s", "is") };
        let it = if names_it { format!("`{}`", way.gives) } else { "it".into() };
        let is_performed =
            way.gives.strip_prefix("perform ").is_some_and(|name| way.by.starts_with(name));
        match way.obstacle {
            _ if is_performed => self.f.write_str(" ")?,
            Obstacle::FallsShort => write!(self.f, " work{s} towards {it}, but ")?,
            _ => write!(self.f, " give{s} {it}, but ")?,
        }
        match &way.obstacle {
            Obstacle::Needs(cause) => {
                write!(self.f, "need{s} ").and_then(|()| self.what(cause, depth))
            }
            Obstacle::NeedsToComeLast(cause) => {
                write!(self.f, "to come last need{s} ").and_then(|()| self.what(cause, depth))
            }
            Obstacle::Hinders(other) => write!(self.f, "work{s} against `{other}`"),
            Obstacle::NotAllowed => write!(self.f, "{is} not among this agent's actions"),
            Obstacle::NeedsArgument(param) => {
                write!(self.f, "need{s} `{param}`, which this goal does not share")
            }
            Obstacle::OnlyOnRequest => {
                write!(self.f, "{is} performed only on request, as part of a joint action")
            }
            Obstacle::Past => write!(self.f, "{is} past"),
            Obstacle::Interrupted(holds) => {
                write!(self.f, "need{s} {} to last to the end", quoted(holds))
            }
            Obstacle::FallsShort if is_performed => {
                self.f.write_str("can start, but no plan goes on from there")
            }
            Obstacle::FallsShort => write!(self.f, "{is} not enough"),
        }
    }

    fn line(&mut self, depth: usize, text: impl Display) -> fmt::Result {
        write!(self.f, "\n{:indent$}{text}", "", indent = 2 * depth)
    }
}

fn is_alike(first: &Way, later: &Way) -> bool {
    let needs = first.cause().zip(later.cause());
    first.gives == later.gives
        && discriminant(&first.obstacle) == discriminant(&later.obstacle)
        && needs.map_or_else(
            || first.obstacle == later.obstacle,
            |(a, b)| a.conditions() == b.conditions(),
        )
}

fn names(ways: &[&Way]) -> String {
    let mut names = Vec::from_iter(ways.iter().map(|way| way.by.clone()));
    names.dedup();
    list(names)
}

fn quoted(conditions: &[String]) -> String {
    list(conditions.iter().map(|condition| format!("`{condition}`")))
}
