//! Bounds the jobs or the connections that a node holds: in all, and for each client.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::refusal::Refusal;

#[derive(Clone)]
pub(crate) struct Admission {
    /// What is counted, in the plural.
    what: &'static str,
    capacity: usize,
    share: usize,
    held: Arc<Mutex<HashMap<IpAddr, usize>>>,
}

/// Counts until it is dropped.
pub(crate) struct Pass {
    admission: Admission,
    client: IpAddr,
}

impl Admission {
    /// One client may have half.
    pub fn new(what: &'static str, capacity: usize) -> Self {
        Self { what, capacity, share: capacity.div_ceil(2), held: Arc::default() }
    }

    /// For where all clients come from one address.
    pub fn without_shares(self) -> Self {
        Self { share: usize::MAX, ..self }
    }

    pub fn admit(&self, client: IpAddr) -> Result<Pass, Refusal> {
        let (mut held, Self { what, capacity, share, .. }) = (self.held(), self);
        if held.get(&client).is_some_and(|&own| own >= *share) {
            return Err(Refusal::TooMany(format!("your address has {share} {what}, which is the limit"), 1));
        }
        if held.values().sum::<usize>() >= *capacity {
            return Err(Refusal::Unavailable(format!("the server is full, with {capacity} {what}")));
        }
        *held.entry(client).or_default() += 1;
        Ok(Pass { admission: self.clone(), client })
    }

    pub fn count(&self) -> usize {
        self.held().values().sum()
    }

    fn held(&self) -> MutexGuard<'_, HashMap<IpAddr, usize>> {
        self.held.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Pass {
    fn drop(&mut self) {
        let mut held = self.admission.held();
        match held.get_mut(&self.client) {
            Some(own) if *own > 1 => *own -= 1,
            _ => drop(held.remove(&self.client)),
        }
    }
}
