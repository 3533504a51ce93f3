#ifdef __cplusplus
class Wrapper {
public:
    bool ready() const;
};
#endif

static inline struct class *make(void *private, int virtual)
{
    int this = virtual, new = this;
    return wrap(private, new);
}
