module;
#include <cstddef>
export module library.shelf:index;
import library.book;
import :order;
import <vector>;
export int count_books();
module :private;
int hidden;
