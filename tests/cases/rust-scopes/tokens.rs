with_feature! {
    fn first<T>(value: T) {}
    fn second() {}
    struct One;
    struct Two;
    type Pair = (u8, u8);
}
fn check(left: u8) {
    assert_eq!(left, (inner(a.b), c.d, e::f, g::left, if left { 1 } else { 2 }));
}
