impl dyn Shape { fn area(&self) { measure() } }
impl<T> Shape for lists::List<T> { fn area(&self) { measure() } }
with_feature! {
    const LIMIT: usize = 1;
    static START: *const Node = make();
    mod inner;
}
