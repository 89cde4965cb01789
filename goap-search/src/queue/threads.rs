//! Worker threads for searches.

#[cfg(feature = "threads")]
use std::sync::{Mutex, atomic::AtomicUsize, atomic::Ordering};

use goap_core::Result;

/// Far more than any machine gains from, and few enough that asking cannot exhaust it.
const MAX_THREADS: usize = 1024;

/// Threads for searches to run on. The answers are the same for any number.
#[derive(Debug)]
pub struct Threads {
    #[cfg(feature = "threads")]
    pool: Option<rayon_core::ThreadPool>,
    count: usize,
}

impl Threads {
    /// Runs searches on `count` threads, of which the caller's is one. More than 1 need the `threads`
    /// feature.
    ///
    /// # Errors
    ///
    /// If that feature is needed and off, `count` is over 1,024, or the system refuses.
    pub fn new(count: usize) -> Result<Self> {
        let refuse = |why: &dyn std::fmt::Display| {
            let message = format!("cannot start {count} threads: {why}");
            goap_core::Error::new(goap_core::ErrorKind::Other, message)
        };
        if count > MAX_THREADS {
            return Err(refuse(&format_args!("the limit is {MAX_THREADS}")));
        }
        #[cfg(not(feature = "threads"))]
        if count > 1 {
            return Err(refuse(&"the `threads` feature is off"));
        }
        Ok(Self {
            #[cfg(feature = "threads")]
            pool: (count > 1)
                .then(|| rayon_core::ThreadPoolBuilder::new().num_threads(count - 1).build())
                .transpose()
                .map_err(|error| refuse(&error))?,
            count: count.max(1),
        })
    }

    /// How many there are.
    pub fn count(&self) -> usize {
        self.count
    }

    /// Calls `work` on each item, on whichever thread is free, and returns when all are done.
    pub fn for_each<I>(&self, items: I, work: impl Fn(I::Item) + Sync)
    where
        I: ExactSizeIterator + Send,
    {
        #[cfg(feature = "threads")]
        if let Some(pool) = self.pool.as_ref().filter(|_| items.len() > 1) {
            // The caller's thread works too, since a short round is over before a worker has woken.
            let (workers, items) = (self.count.min(items.len()) - 1, Mutex::new(items));
            let next = || items.lock().ok()?.next();
            let work_through = || std::iter::from_fn(next).for_each(&work);
            let busy = AtomicUsize::new(workers);
            let help = || {
                work_through();
                busy.fetch_sub(1, Ordering::Relaxed);
                // The next round follows shortly, and this runs its job if that comes in time.
                rayon_core::spawn(|| {
                    stay_awake_while(|| rayon_core::yield_now() == Some(rayon_core::Yield::Idle));
                });
            };
            return pool.in_place_scope(|scope| {
                (0..workers).for_each(|_| scope.spawn(|_| help()));
                work_through();
                stay_awake_while(|| busy.load(Ordering::Relaxed) > 0);
            });
        }
        items.for_each(work);
    }
}

/// Waits for up to about a quarter of a millisecond, since waking a thread takes as long as a search.
#[cfg(feature = "threads")]
fn stay_awake_while(is_waiting: impl Fn() -> bool) {
    (0..500).take_while(|_| is_waiting()).for_each(|_| std::thread::yield_now());
}
