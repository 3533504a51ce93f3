#import <Foundation/Foundation.h>
@class Pump, Valve;

typedef NS_ENUM(NSInteger, TankState) { TankEmpty, TankFull };

@protocol Draining <NSObject>
@optional
- (void)drain;
@end

@interface Tank : NSObject <Draining> {
@private
    NSArray<Pump *> *_pumps;
    int _litres;
}
@property (nonatomic, copy) NSString *label;
@property (copy) void (^onFull)(int litres);
+ (instancetype)tankWithLitres:(int)litres label:(NSString *)label;
@end
@interface GENERIC(Shelf, Item) : NSObject
- (id) RETAINED take:(int)place;
@end
int tank_count(void);
