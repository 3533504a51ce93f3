int spl\
it = 1'000'000, after_digits = 0x1e+2;
int größe, cost$total;
/\
* not_code *\
/ int after_comment;
#include <sys/not_a_name.h> /* nor_this */
#warning don't_panic either
#pragma omp parallel shared(after_digits)
char quote = '\'', next = u8'x';
