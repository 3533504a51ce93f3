namespace plant {
class Gauge { int read() const { return [meter level]; } };
}
@implementation Meter
- (std::vector<int>)levels:(const plant::Gauge &)gauge {
    auto twice = [&](int x) { return [self scale:x]; };
    if ([self class] == nil) return {};
    int last = 0;
}
@end
