namespace store {

template <class T, int N = (3 > 2), template <class> class C, bool IS_PACKED>
struct Box final : Base<T, N> {
    Q_OBJECT
public slots:
    Box() = default;
    virtual ~Box() noexcept {}
    Box(Pool &UNUSED_ARG(pool), int size) noexcept(N > 1) : Base<T, N>(size), size(size) {}
    T &operator()(int index) const { return item; }
    operator const char *() const;
    void *operator new[](size_t bytes);
    friend class Crate;
    static int count;
    static const int kLimit = 3;
    std::map<int, std::vector<T>> rows GUARDED_BY(mutex);
    T (Box::*getter)(int);
    virtual void clear() const = 0;
    enum class Mode : uint8_t;
    DISALLOW_COPY(Box);
};

template <class T> int Box<T>::count = 0;
template class Box<char>;

} // namespace store

store::Box::~Box() = default;
const std::string kTitle(kDefaultTitle);
static Option<bool> verbose("verbose", init(true));
Widget make(Options);

template <Sortable S> void sort(S &items, std::integral auto limit) {}
