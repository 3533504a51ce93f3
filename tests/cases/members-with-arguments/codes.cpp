Code Code::first(Table::start);
const int Code::limit(most);
template <> void Box<int>::put(Item);
template <> template <> void Box<int>::take<Item>(Item);
extern template void Box<long>::drop(Item);
struct Shelf { friend void Store::fill(Item); };
