package store

func broken(size int) {
	first := size }
	second := size
}

func after() {}
