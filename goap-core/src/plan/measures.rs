//! Amounts of each metric.

use std::ops::AddAssign;

use smallvec::SmallVec;

use crate::Metric;

/// How much of each [`Metric`] a step or plan uses.
#[derive(Clone, Debug, Default)]
pub struct Measures(SmallVec<[f64; 6]>);

impl Measures {
    /// The amount of one metric.
    #[inline]
    pub fn get(&self, metric: Metric) -> f64 {
        self.0.get(metric.index()).copied().unwrap_or(0.0)
    }

    /// The amount of [`Metric::COST`].
    pub fn cost(&self) -> f64 {
        self.get(Metric::COST)
    }

    /// The amount of [`Metric::DURATION`].
    pub fn duration(&self) -> f64 {
        self.get(Metric::DURATION)
    }

    #[inline]
    pub(crate) fn add(&mut self, metric: Metric, amount: f64) {
        self.extend_to(metric.index() + 1);
        self.0[metric.index()] += amount;
    }

    #[inline]
    fn extend_to(&mut self, length: usize) {
        (self.0.len()..length).for_each(|_| self.0.push(0.0));
    }
}

impl AddAssign<&Measures> for Measures {
    fn add_assign(&mut self, other: &Measures) {
        self.extend_to(other.0.len());
        self.0.iter_mut().zip(&other.0).for_each(|(total, amount)| *total += amount);
    }
}
