package scopes

var handle = func(size int) {
	convert[int](size)
	lists.Map[int](size)
}
