//! A line for workers. Clients take turns, so that one with many jobs does not hold up one with few.

use std::collections::{BTreeMap, HashMap};
use std::net::IpAddr;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::sync::{Notify, watch};

/// How often a waiting job looks at its place.
pub(crate) const PLACE_INTERVAL: Duration = Duration::from_millis(250);

/// Whose job it is, and how to tell them its place.
pub(crate) struct Caller {
    pub client: IpAddr,
    place: watch::Sender<Option<u64>>,
}

impl Caller {
    pub fn new(client: IpAddr) -> Self {
        Self { client, place: watch::Sender::default() }
    }

    /// 1 is next in line, and 0 has started.
    pub fn report(&self, place: u64) {
        self.place.send_if_modified(|known| known.replace(place) != Some(place));
    }

    pub fn places(&self) -> watch::Receiver<Option<u64>> {
        self.place.subscribe()
    }
}

pub(crate) struct Queue<T> {
    state: Mutex<State<T>>,
    pushed: Notify,
}

/// Items leave in the order of these. A client's waiting items are each in a round of their own.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Turn {
    round: u64,
    arrival: u64,
}

struct State<T> {
    waiting: BTreeMap<Turn, T>,
    /// The round of the item that left last.
    round: u64,
    /// The last round of each client that has had a turn in this round or holds one in a later round.
    last_rounds: HashMap<IpAddr, u64>,
    arrivals: u64,
}

/// Dropping it takes the item out of the line.
pub(crate) struct Ticket<'a, T> {
    queue: &'a Queue<T>,
    turn: Turn,
}

impl<T> Queue<T> {
    pub fn new() -> Self {
        let state = State { waiting: BTreeMap::new(), round: 0, last_rounds: HashMap::new(), arrivals: 0 };
        Self { state: Mutex::new(state), pushed: Notify::new() }
    }

    pub fn push(&self, client: IpAddr, item: T) -> Ticket<'_, T> {
        let state = &mut *self.state();
        let round = state.last_rounds.get(&client).map_or(state.round, |last| last + 1);
        state.last_rounds.insert(client, round);
        state.arrivals += 1;
        let turn = Turn { round, arrival: state.arrivals };
        state.waiting.insert(turn, item);
        self.pushed.notify_one();
        Ticket { queue: self, turn }
    }

    pub async fn pop(&self) -> T {
        loop {
            let mut pushed = std::pin::pin!(self.pushed.notified());
            pushed.as_mut().enable();
            match self.try_pop() {
                Some(item) => return item,
                None => pushed.await,
            }
        }
    }

    pub fn try_pop(&self) -> Option<T> {
        let state = &mut *self.state();
        let (turn, item) = state.waiting.pop_first()?;
        state.round = turn.round + u64::from(state.waiting.is_empty());
        state.last_rounds.retain(|_, last| *last >= state.round);
        Some(item)
    }

    fn state(&self) -> MutexGuard<'_, State<T>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T> Ticket<'_, T> {
    /// 1 is next; `None` once the item has left.
    pub fn place(&self) -> Option<u64> {
        let waiting = &self.queue.state().waiting;
        waiting.contains_key(&self.turn).then(|| waiting.range(..=self.turn).count() as u64)
    }
}

impl<T> Drop for Ticket<'_, T> {
    fn drop(&mut self) {
        self.queue.state().waiting.remove(&self.turn);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clients_take_turns_and_a_dropped_ticket_leaves() {
        let (queue, [greedy, modest]) = (Queue::new(), [1, 2].map(|host| IpAddr::from([127, 0, 0, host])));
        let mut tickets = Vec::from(["a", "b", "c", "d"].map(|item| queue.push(greedy, item)));
        assert_eq!(queue.try_pop(), Some("a"));
        let late = ["x", "y"].map(|item| queue.push(modest, item));
        assert_eq!([tickets[0].place(), late[0].place(), late[1].place()], [None, Some(1), Some(3)]);
        tickets.remove(2);
        assert_eq!(Vec::from_iter(std::iter::from_fn(|| queue.try_pop())), ["x", "b", "y", "d"]);
        assert!(queue.state().last_rounds.is_empty());
    }
}
