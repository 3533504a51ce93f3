use std::collections::HashMap; // of Table
const LIMIT: usize = 8;

pub struct Table<K> {
    rows: HashMap<K, u32>,
}
enum Shape { Dot, Line { length: u32 } }
trait Grow {
    fn grow(&mut self, by: u32);
}
macro_rules! twice {
    ($step:expr) => { $step; $step };
}

impl<K> Table<K> {
    fn count(&mut self, key: K, (low, _): (u32, u32)) -> u32 {
        let key = hash(&key);
        let mut total = key;
        if let Some(low) = self.rows.get(low) {
            total += low;
        } else {
            self.rows[key] = low;
        }
        'scan: for total in 0..total {
            match shape(total) {
                Shape::Line { length } if length > low => break 'scan,
                Dot | None => twice!(count(total.len)),
                other => println!("{other:?} {{low}} total"),
            }
        }
        (0..LIMIT).map(|step| step + total).sum::<u32>()
    }
}

mod shelf {
    pub type Id = u64;
    fn next() {}
}
