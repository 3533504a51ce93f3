impl Table {
    fn broken(&self, size: u32) {
        if size > 1 {
            self.grow(size);
        let last = size;
    }

    fn after(&self, size: u32) -> u32 {
        size
    }
}

fn outside() {}
