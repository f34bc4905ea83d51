/// Which items are connected: a union-find forest, whose roots are each piece's lowest item.
#[derive(Debug, Default)]
pub(crate) struct Pieces {
    parents: Vec<u32>,
}

impl Pieces {
    pub fn reset(&mut self, count: usize) {
        self.parents.clear();
        self.parents.extend(0..count as u32);
    }

    /// Adds an item that is a piece by itself.
    pub fn add(&mut self) -> usize {
        self.parents.push(self.parents.len() as u32);
        self.parents.len() - 1
    }

    /// Each item's piece, counted from 0. Nothing more can be joined until the next reset.
    pub fn numbered(&mut self) -> &[u32] {
        let mut count = 0;
        for item in 0..self.parents.len() {
            let parent = self.parents[item] as usize;
            self.parents[item] = if parent == item { count } else { self.parents[parent] };
            count += u32::from(parent == item);
        }
        &self.parents
    }

    #[inline]
    pub fn root(&mut self, mut item: usize) -> usize {
        while self.parents[item] as usize != item {
            self.parents[item] = self.parents[self.parents[item] as usize];
            item = self.parents[item] as usize;
        }
        item
    }

    #[inline]
    pub fn join(&mut self, a: usize, b: usize) {
        let a = self.root(a);
        let b = self.root(b);
        self.parents[a.max(b)] = a.min(b) as u32;
    }
}
