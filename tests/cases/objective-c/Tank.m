#import "Tank.h"

@implementation Tank
@synthesize label = _label;
static int made;

+ (instancetype)tankWithLitres:(int)litres label:(NSString *)label
{
    Tank *tank = [[self alloc] init];
    [tank fill:litres label:label];
    NSLog(@"in_string %d", made);
    return tank;
}

- (void)drain {
    for (Pump *pump in _pumps)
        [pump stop];
    @try {
        [_pumps each:^BOOL(Pump *one) { return [one isIdle]; }];
    } @catch (NSException *error) {
        @throw error;
    } @finally {
        int left = levels[(int)made];
    }
    @synchronized (self) { SEL next = @selector(fill:label:); }
}
@end

@implementation Tank (Report)
- report { return nil; }
@end

int tank_count(void) { return made; }
