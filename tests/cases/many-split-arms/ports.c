#if PORT == 0
int open_0(void) { return 0; } REGISTER(0)
#elif PORT == 1
int open_1(void) { return 0; } REGISTER(1)
#elif PORT == 2
int open_2(void) { return 0; } REGISTER(2)
#elif PORT == 3
int open_3(void) { return 0; } REGISTER(3)
#elif PORT == 4
int open_4(void) { return 0; } REGISTER(4)
#elif PORT == 5
int open_5(void) { return 0; } REGISTER(5)
#elif PORT == 6
int open_6(void) { return 0; } REGISTER(6)
#elif PORT == 7
int open_7(void) { return 0; } REGISTER(7)
#elif PORT == 8
int open_8(void) { return 0; } REGISTER(8)
#elif PORT == 9
int open_9(void) { return 0; } REGISTER(9)
#elif PORT == 10
int open_10(void) { return 0; } REGISTER(10)
#elif PORT == 11
int open_11(void) { return 0; } REGISTER(11)
#elif PORT == 12
int open_12(void) { return 0; } REGISTER(12)
#elif PORT == 13
int open_13(void) { return 0; } REGISTER(13)
#elif PORT == 14
int open_14(void) { return 0; } REGISTER(14)
#endif
