//! Bounds the jobs that a node holds, waiting or running: in all, and for each client.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::refusal::Refusal;

#[derive(Clone)]
pub(crate) struct Admission {
    capacity: usize,
    jobs: Arc<Mutex<HashMap<IpAddr, usize>>>,
}

/// Counts as a job until it is dropped.
pub(crate) struct Pass {
    admission: Admission,
    client: IpAddr,
}

impl Admission {
    pub fn new(capacity: usize) -> Self {
        Self { capacity, jobs: Arc::default() }
    }

    pub fn admit(&self, client: IpAddr) -> Result<Pass, Refusal> {
        let (mut jobs, share) = (self.jobs(), self.capacity.div_ceil(2));
        if jobs.get(&client).is_some_and(|&own| own >= share) {
            return Err(Refusal::TooMany(format!("your address has {share} jobs in the queue, which is the limit"), 1));
        }
        if jobs.values().sum::<usize>() >= self.capacity {
            return Err(Refusal::Unavailable(format!("the queue is full, with {} jobs", self.capacity)));
        }
        *jobs.entry(client).or_default() += 1;
        Ok(Pass { admission: self.clone(), client })
    }

    pub fn count(&self) -> usize {
        self.jobs().values().sum()
    }

    fn jobs(&self) -> MutexGuard<'_, HashMap<IpAddr, usize>> {
        self.jobs.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Pass {
    fn drop(&mut self) {
        let mut jobs = self.admission.jobs();
        match jobs.get_mut(&self.client) {
            Some(own) if *own > 1 => *own -= 1,
            _ => drop(jobs.remove(&self.client)),
        }
    }
}
