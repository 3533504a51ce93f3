#include "shape.h"

int main(void)
{
    struct shape shape = {3};
    struct list list = {1};
    return area(&shape) + list.count;
}
