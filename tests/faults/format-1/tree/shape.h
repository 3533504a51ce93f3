struct shape {
    int count;
};

struct list {
    int count;
};

#define TWICE(x) ((x) * 2)

int area(struct shape *shape);
