struct class {
    int private;
    void *virtual;
};

static int replace(struct class *class, int new)
{
    int delete = class->private, try = new;
    struct class *this = class, *template;
    this->private = try + delete;
    return template == this;
}
