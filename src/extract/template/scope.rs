//! Template variables, each in scope until the `end` of its declaring block.

use rustc_hash::FxHashMap;

pub struct Scope<'t, T> {
    /// Values by variable name, innermost last.
    values: FxHashMap<&'t str, Vec<T>>,
    declared: Vec<&'t str>,
}

impl<'t, T> Scope<'t, T> {
    /// Creates a scope in which only `$` is defined.
    pub fn new(root: T) -> Self {
        Self { values: FxHashMap::from_iter([("$", vec![root])]), declared: Vec::new() }
    }

    pub fn declare(&mut self, name: &'t str, value: T) {
        self.values.entry(name).or_default().push(value);
        self.declared.push(name);
    }

    pub fn get(&mut self, name: &str) -> Option<&mut T> {
        self.values.get_mut(name)?.last_mut()
    }

    /// Returns a checkpoint for [`Self::restore_checkpoint`].
    pub fn checkpoint(&self) -> usize {
        self.declared.len()
    }

    pub fn restore_checkpoint(&mut self, checkpoint: usize) {
        for name in self.declared.drain(checkpoint..) {
            self.values.entry(name).or_default().pop();
        }
    }
}
