package store

import "fmt" // for Table

const low, high = 1, limit

var limit = 8

type Table[K comparable] struct {
	rows, spare map[K]int
}
type Grower interface {
	Grow(by int) error
}
type ID = int

func (t *Table[K]) Count(key K, extra ...int) (total int, err error) {
	limit := limit + 1
	size, err := t.measure(&key)
	if err := check(size); err != nil {
		return 0, fmt.Errorf("size: %w", err)
	}
scan:
	for index, key := range extra {
		t.rows[key] += index
		continue scan
	}
	switch key := any(key).(type) {
	case int:
		total = key
	}
	go func(step int) { use(Options{limit: step}, map[int]int{limit: 1}) }(size)
	return total, err
}
