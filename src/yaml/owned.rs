//! Nodes that own their memory.

use std::fmt;
use std::sync::Arc;

use self_cell::{MutBorrow, self_cell};

use super::{Arena, Node};

self_cell!(
    struct NodeCell {
        owner: MutBorrow<Arena>,
        #[covariant]
        dependent: Node,
    }
);

/// A deep copy of a node that outlives its document. Clones share the copy.
#[derive(Clone)]
pub struct OwnedNode(Arc<NodeCell>);

impl OwnedNode {
    pub fn new(node: &Node) -> Self {
        Self(Arc::new(NodeCell::new(MutBorrow::new(Arena::new()), |arena| node.copy_into(arena.borrow_mut()))))
    }

    pub fn node(&self) -> Node<'_> {
        *self.0.borrow_dependent()
    }
}

impl fmt::Debug for OwnedNode {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.node().fmt(formatter)
    }
}
