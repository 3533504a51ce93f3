class Object : public Base {
    Object() : Base(), count(0) {}
    METHOD_(ULONG, AddRef)() { int taken = 1; return taken; }
    friend bool same(Object left) { return true; }
    void touch(this Self &&self, PyObject *Py_UNUSED(ignored)) { use(self); }
    PROPERTY(int size READ size NOTIFY resized)
};

COMMAND ("car", Fcar, Scar, 1)
  (register Lisp_Object list)
{
    return list;
}

END_MESSAGE_MAP()
void on_tick(void) __interrupt 1 {}

import std;
namespace config { extern int level; }
int config::level = 1;
static Statistic counter(DEBUG_TYPE);
static atomic_t users cacheline_aligned;
template <Integral T> constexpr bool is_small = sizeof(T) < 4;
