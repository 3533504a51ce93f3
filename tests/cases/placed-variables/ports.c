volatile char status @ 0x20;
char mode @ (PORT_BASE + 1) = 3;
char latch _at_ 0x80;
__sfr __at(0x90) timer;
void flash(void) @ "RAMCODE"
{
    unlock();
}
int after;
