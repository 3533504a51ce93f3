#include "shape.h"

/* Counts each side twice. */
int area(struct shape *shape)
{
    if (shape->count < 0)
        return 0;
    return TWICE(shape->count);
}
