#if WIDE
#define Pair long
#else
typedef struct Pair { int high; } Pair;
#endif
typedef struct _DISK_ATTRIBUTE_INFO { int size; } DISK_ATTRIBUTE_INFO, *PDISK;
typedef struct __packed { int tight; } frame;
