//! Decides whether one pattern accepts every string that another accepts, by searching the product of their automata.

use std::collections::VecDeque;

use regex_automata::hybrid::LazyStateID;
use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::util::start;
use rustc_hash::FxHashSet;

use super::pattern::Pattern;

const MAX_STATE_PAIRS: usize = 20_000;
const TOO_COMPLEX: &str = "a pattern is invalid or too complex";

/// `None` once the pattern has matched: a search is unanchored, so every longer string matches too.
type State = Option<LazyStateID>;

struct Automaton {
    dfa: DFA,
    cache: Cache,
}

impl Pattern {
    /// Returns a shortest string of printable ASCII that this pattern matches and `other` does not, if there is one.
    pub fn find_counterexample(&self, other: &Self) -> Result<Option<String>, &'static str> {
        search_product(self, other).ok_or(TOO_COMPLEX)
    }
}

fn search_product(included: &Pattern, other: &Pattern) -> Option<Option<String>> {
    let (mut left, mut right) = (Automaton::new(included)?, Automaton::new(other)?);
    let start = (left.get_start_state()?, right.get_start_state()?);
    let (mut visited, mut queue) = (FxHashSet::from_iter([start]), VecDeque::from([(start, String::new())]));
    // Letters and digits come first, because they make readable examples.
    let (alphanumeric, punctuation): (Vec<_>, Vec<_>) = (b' '..=b'~').rev().partition(u8::is_ascii_alphanumeric);
    while let Some(((left_state, right_state), text)) = queue.pop_front() {
        if left.accepts_at_end(left_state)? && !right.accepts_at_end(right_state)? {
            return Some(Some(text));
        }
        for &byte in alphanumeric.iter().chain(&punctuation) {
            let next = (left.advance(left_state, byte)?, right.advance(right_state, byte)?);
            if !next.0.is_some_and(|state| state.is_dead()) && next.1.is_some() && visited.insert(next) {
                queue.push_back((next, format!("{text}{}", char::from(byte))));
            }
        }
        if visited.len() > MAX_STATE_PAIRS {
            return None;
        }
    }
    Some(None)
}

/// Each method returns `None` if the automaton exceeds the capacity of its cache.
impl Automaton {
    fn new(pattern: &Pattern) -> Option<Self> {
        // Clearing the cache would invalidate the states in the queue.
        let config = DFA::config().minimum_cache_clear_count(Some(0));
        let dfa = DFA::builder().configure(config).build(pattern.regex()?.as_str()).ok()?;
        Some(Self { cache: dfa.create_cache(), dfa })
    }

    fn get_start_state(&mut self) -> Option<State> {
        self.dfa.start_state(&mut self.cache, &start::Config::new()).ok().map(Some)
    }

    fn advance(&mut self, state: State, byte: u8) -> Option<State> {
        let Some(state) = state else { return Some(None) };
        let next = self.dfa.next_state(&mut self.cache, state, byte).ok()?;
        Some((!next.is_match()).then_some(next))
    }

    fn accepts_at_end(&mut self, state: State) -> Option<bool> {
        state.map_or(Some(true), |state| Some(self.dfa.next_eoi_state(&mut self.cache, state).ok()?.is_match()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn find_counterexample(old: &str, new: &str) -> Result<Option<String>, &'static str> {
        Pattern::intern(old).find_counterexample(&Pattern::intern(new))
    }

    #[test]
    fn equivalent_or_wider_pattern_has_no_counterexample() {
        for (old, new) in [("^[a-z]+$", "^[a-z0-9]+$"), (r"^\d+$", "^[0-9][0-9]*$"), ("^ab$", "b"), ("", ".*")] {
            assert_eq!(find_counterexample(old, new), Ok(None), "{old} {new}");
        }
    }

    #[test]
    fn narrower_pattern_has_shortest_counterexample() {
        for (old, new, expected) in [("^[a-z]+$", "^[a-z]{1,3}$", "zzzz"), ("a", "^a", "za"), ("^(s|ms)$", "^s$", "ms")]
        {
            assert_eq!(find_counterexample(old, new), Ok(Some(expected.to_owned())));
        }
    }

    #[test]
    fn invalid_or_exponential_pattern_is_an_error() {
        assert_eq!(find_counterexample("(", "a"), Err(TOO_COMPLEX));
        assert_eq!(find_counterexample("^[ab]*a[ab]{30}$", "^[abc]*a[ab]{30}$"), Err(TOO_COMPLEX));
    }
}
